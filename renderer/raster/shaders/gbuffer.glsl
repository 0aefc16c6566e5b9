// The G-buffer is one texel of four words, since on llvmpipe a read costs the same whatever its
// size.
//   x  the square root of base colour: 11, 11 and 10 bits
//   y  the octahedral normal in the view's frame: 16 and 16
//   z  roughness 10, metallic 7, specular 7, occlusion 8. A specular over 1 marks what takes no
//      shadows, which is shaded forward
//   w  1/z as a float, or 0 for nothing. Its last five bits tag the material, and the sixth says
//      that a blended surface lies in front, so that one word tells where the edges are.
// The scales make round numbers exact.
#include "renderer/shading/brdf.h"
#include "renderer/shading/directions.h"

const uint kTagBits = 63u;
const uint kBlendedTag = 32u;
const vec3 kColorSteps = vec3(2040, 2040, 1020);
const vec4 kFinishSteps = vec4(1000, 100, 100, 255);
const float kNormalSteps = 32767;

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

float Bits(uint word, int first, int count) {
  return float(int(word >> first & (1u << count) - 1u));
}

SurfaceMaterial UnpackMaterial(uvec4 texel) {
  vec3 root =
      vec3(Bits(texel.x, 0, 11), Bits(texel.x, 11, 11), Bits(texel.x, 22, 10)) / kColorSteps;
  return SurfaceMaterial(root * root, Bits(texel.z, 10, 7) / kFinishSteps.y,
                         Bits(texel.z, 0, 10) / kFinishSteps.x,
                         Bits(texel.z, 17, 7) / kFinishSteps.z);
}

float UnpackOcclusion(uvec4 texel) { return Bits(texel.z, 24, 8) / kFinishSteps.w; }

vec3 UnpackNormal(uvec4 texel) {
  return DirectionFromOctahedral(vec2(Bits(texel.y, 0, 16), Bits(texel.y, 16, 16)) / kNormalSteps -
                                 1) *
         vec3(1, 1, -1);
}

// Rounded toward the camera, so that the point is not under its own surface.
float UnpackInverseDepth(uvec4 texel) { return uintBitsToFloat(texel.w | kTagBits); }

bool TakesShadows(uvec4 texel) { return UnpackMaterial(texel).specular <= 1; }

bool HasSurface(uvec4 texel) { return texel.w > kTagBits; }
