// The G-buffer is one texel of four words, since a processor reads those as fast as one.
//   x  the square root of base colour: 11, 11 and 10 bits
//   y  the octahedral normal in the view's frame: 16 and 16
//   z  roughness 10, metallic 7, specular 7, occlusion 8. A specular over 1 marks what takes no
//      shadows, which is shaded forward
//   w  1/z as a float, or 0 for nothing. Its last five bits tag the material, and the sixth says
//      that a blended surface lies in front, so that one word tells where the edges are.
// The scales make round numbers exact.
#pragma once

#include "renderer/raster/pixel/dialect.glsl"
#include "renderer/shading/brdf.h"
#include "renderer/shading/directions.h"

INPUT(usampler2DRect, gbuffer, UNIT_GBUFFER);

CONSTANT uint kTagBits = 63u;
CONSTANT uint kBlendedTag = 32u;
CONSTANT vec3 kColorSteps = vec3(2040, 2040, 1020);
CONSTANT vec4 kFinishSteps = vec4(1000, 100, 100, 255);
CONSTANT float kNormalSteps = 32767;

#ifndef __cplusplus
// With z turned over, so that the normals that face the camera lie away from the folds.
uint PackNormal(vec3 normal) {
  ivec2 steps =
      ivec2(OctahedralFromDirection(normal * vec3(1, 1, -1)) * kNormalSteps + (kNormalSteps + 0.5));
  return uint(steps.x | steps.y << 16);
}

uvec4 PackSurface(SurfaceMaterial material, float occlusion, vec3 normal, float inverse_depth,
                  float tag) {
  ivec3 color = ivec3(sqrt(material.base_color) * kColorSteps + 0.5);
  ivec4 finish = ivec4(vec4(material.roughness, material.metallic, material.specular, occlusion) *
                           kFinishSteps +
                       0.5);
  return uvec4(color.r | color.g << 11 | color.b << 22, PackNormal(normal),
               finish.x | finish.y << 10 | finish.z << 17 | finish.w << 24,
               floatBitsToUint(inverse_depth) & ~kTagBits | uint(int(tag)));
}
#endif

float Field(uint word, int first, int count) {
  return ToFloat(word >> first & ((1u << count) - 1u));
}

SurfaceMaterial UnpackMaterial(uvec4 texel) {
  vec3 root =
      vec3(Field(texel.x, 0, 11), Field(texel.x, 11, 11), Field(texel.x, 22, 10)) / kColorSteps;
  SurfaceMaterial material = {root * root, Field(texel.z, 10, 7) / kFinishSteps.y,
                              Field(texel.z, 0, 10) / kFinishSteps.x,
                              Field(texel.z, 17, 7) / kFinishSteps.z};
  return material;
}

float UnpackOcclusion(uvec4 texel) { return Field(texel.z, 24, 8) / kFinishSteps.w; }

vec3 UnpackNormal(uvec4 texel) {
  return DirectionFromOctahedral(
             vec2(Field(texel.y, 0, 16), Field(texel.y, 16, 16)) / kNormalSteps - 1) *
         vec3(1, 1, -1);
}

// Rounded toward the camera, so that the point is not under its own surface.
float UnpackInverseDepth(uvec4 texel) { return uintBitsToFloat(texel.w | kTagBits); }

Mask TakesShadows(uvec4 texel) { return UnpackMaterial(texel).specular <= 1; }

Mask HasSurface(uvec4 texel) { return texel.w > kTagBits; }
