// What it takes to run one of PIXEL_SHADERS on the processor.
#pragma once

#include <array>
#include <span>

#include "renderer/core/image.h"
#include "renderer/raster/shaders/bindings.h"
#include "renderer/wide/choice.h"

namespace farlight::raster {

#define AS_ENUMERATOR(name) k##name,
enum class PixelShader { PIXEL_SHADERS(AS_ENUMERATOR) };
#undef AS_ENUMERATOR

#define AS_MEMBER(name) int name = 0;
struct Switches {
  SWITCHES(AS_MEMBER)
};
#undef AS_MEMBER

/// What decides the code that a light needs. bindings.h has the values.
struct Kind {
  int shape = 0;
  int shadow = 0;
  int traits = 0;

  bool operator==(const Kind&) const = default;
};

/// Layers of rows, with no padding. Eight bytes past the end must be readable.
struct Texels {
  const void* data = nullptr;
  Extent size;
  int layers = 1;
};

struct PixelJob {
  PixelShader shader;
  Switches switches;
  std::span<const Kind> lights;
  std::array<std::span<const float>, BLOCK_COUNT> blocks;
  std::array<Texels, UNIT_COUNT> inputs;
  Extent size;             ///< Of both outputs.
  void* texels = nullptr;  ///< Of 16 bytes.
  void* colors = nullptr;  ///< RGBA8.
};

}  // namespace farlight::raster

/// The corner of `part` is a multiple of 4, or the lights are not listed.
FARLIGHT_DECLARE_WIDE(void ShadePixels(const raster::PixelJob& job, Rect part))
