// The files in this folder compile as GLSL, and as C++ with a lane for each pixel of a block. This
// one defines for GLSL what dialect.h and reads.h define for C++.
//
// A float, a uint and a Mask differ from pixel to pixel; an int and a bool do not. So only the last
// two and Any(mask) may steer a branch, and all else is chosen by Select. A branch on Any must only
// save work, since the pixels that share a block depend on the processor. There are no swizzles,
// and structs are made from braces.
#pragma once

#include "renderer/raster/shaders/bindings.h"
#include "renderer/shading/portable.h"

#ifndef __cplusplus

#define Mask bool
#define Any(mask) (mask)
#define ToFloat(word) float(int(word))
#define ToWord(x) uint(int(x))
#define CONSTANT const
#define IN(Type) Type
#define INOUT(Type) inout Type
#define RARE  // Marks a long function that few scenes need.
#define INPUT(Type, name, unit) layout(binding = unit) uniform Type name
#define UNIFORMS(Type, name, block) \
  layout(std140, binding = block) uniform Type##Block { Type name; }

vec2 OnCircle(float turns) { return vec2(cos(2 * kPi * turns), sin(2 * kPi * turns)); }

// Places are in texels from the image's corner, and are clamped to it.
#define SizeOf(image) vec2(textureSize(image))
#define Fetch(image, at) texelFetch(image, ivec2(clamp(at, vec2(0), SizeOf(image) - 1)))
#define FetchPair(image, at) Fetch(image, at).xy
#define Beside(image, pixel, right, down) Fetch(image, pixel + vec2(right, down))
#define Bilinear texture

vec3 ReadSky(sampler2D map, vec2 uv) { return textureLod(map, uv, 0).rgb; }

vec3 InLayer(sampler2DArray maps, vec2 at, float layer) {
  return vec3(at / textureSize(maps, 0).xy, layer);
}

float OneTexel(sampler2DArray maps, vec2 at, float layer) {
  return textureLod(maps, InLayer(maps, at, layer), 0).x;
}

// The next two start at a whole `corner`, and go along rows.
vec3 ThreeTexels(sampler2DArray maps, vec2 corner, float layer) {
  return vec3(OneTexel(maps, corner + vec2(0.5, 0.5), layer),
              OneTexel(maps, corner + vec2(1.5, 0.5), layer),
              OneTexel(maps, corner + vec2(2.5, 0.5), layer));
}

vec4 TwoByTwo(sampler2DArray maps, vec2 corner, float layer) {
  return textureGather(maps, InLayer(maps, corner + 1, layer)).wzxy;
}

vec3 BilinearTint(sampler2DArray tints, vec2 at, float layer) {
  return textureLod(tints, InLayer(tints, at, layer), 0).rgb;
}

#endif
