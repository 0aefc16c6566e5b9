#pragma once

#include <array>
#include <span>
#include <string>
#include <string_view>

#include "renderer/gl/programs.h"
#include "renderer/gl/target_pool.h"
#include "renderer/raster/asset_cache.h"
#include "renderer/raster/shaders/bindings.h"

namespace farlight::raster {

/// The device objects that all passes share. Nothing in it carries over into a later frame's
/// pixels.
struct Workspace {
  explicit Workspace(bool in_driver);

  /// Gives a uniform block new contents, without waiting for draws that use the old.
  template <typename Block>
  void SetUniforms(int binding, const Block& block) {
    const auto* numbers = reinterpret_cast<const float*>(&block);
    uniforms[binding].assign(numbers, numbers + sizeof(block) / sizeof(float));
    glNamedBufferData(blocks[binding].name(), sizeof(block), &block, GL_STREAM_DRAW);
    glBindBufferBase(GL_UNIFORM_BUFFER, binding, blocks[binding].name());
  }

  bool pixels_in_driver;  ///< See RunPixels.
  gl::Programs programs;
  gl::TargetPool targets;
  AssetCache assets;
  gl::Target albedo_table;
  std::array<gl::Buffer, BLOCK_COUNT> blocks;
  std::array<std::vector<float>, BLOCK_COUNT> uniforms;  ///< What `blocks` hold.
  gl::Buffer instances = gl::Create<gl::Buffer>(glCreateBuffers);
  gl::VertexArray shaded_vertices = gl::Create<gl::VertexArray>(glCreateVertexArrays);
  gl::VertexArray welded_vertices = gl::Create<gl::VertexArray>(glCreateVertexArrays);
};

/// Returns a line of GLSL that defines `name` as an integer.
std::string Define(std::string_view name, int value);
inline std::string Define(std::string_view name, bool value) { return Define(name, value ? 1 : 0); }

}  // namespace farlight::raster
