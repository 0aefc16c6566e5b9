// A material at one fragment. Each *_UV define is a texture's set of coordinates, or -1 for none.
#define VARYING in
#include "renderer/raster/shaders/triangle.glsl"
#include "renderer/raster/shaders/varyings.glsl"
#include "renderer/shading/brdf.h"
#include "renderer/shading/directions.h"
#include "renderer/shading/layer_factors.h"

layout(binding = UNIT_BASE_COLOR) uniform sampler2D BASE_COLOR_MAP;
layout(binding = UNIT_METALLIC_ROUGHNESS) uniform sampler2D METALLIC_ROUGHNESS_MAP;
layout(binding = UNIT_NORMAL) uniform sampler2D NORMAL_MAP;
layout(binding = UNIT_OCCLUSION) uniform sampler2D OCCLUSION_MAP;
layout(binding = UNIT_EMISSIVE) uniform sampler2D EMISSIVE_MAP;
layout(binding = UNIT_TRANSMISSION) uniform sampler2D TRANSMISSION_MAP;

// Set only for LAYERED and MAPPED materials, and for classic SHADING.
layout(std140, binding = BLOCK_MATERIAL) uniform Material {
  LayerFactors factors;
  vec4 phong_ambient;  // Each of these two is negative if it was not given.
  vec4 phong_diffuse;
  vec4 phong_specular;  // With the shininess.
  float thickness;      // Of solid glass, on average.
  mat2x3 uv_transforms[MATERIAL_UNITS];
  mat3x4 projector;
};

vec2 Coordinates(int unit, int set) {
  vec2 uv = set == 0 ? v_uv0 : v_uv1;
  if (set == PROJECTED_UVS) uv = Stereographic(vec4(v_uv0, v_uv1.x, 1) * projector);
  return MAPPED != 0 ? vec3(uv, 1) * uv_transforms[unit] : uv;
}

#ifndef SAMPLE
#define SAMPLE texture
#endif
#define READ(NAME) SAMPLE(NAME##_MAP, Coordinates(UNIT_##NAME, NAME##_UV))

struct Fragment {
  SurfaceMaterial material;
  vec3 normal;  // Toward the viewer's side. Never zero.
  vec3 emission;
  float occlusion;
};

float InverseDepth() { return PARALLEL_RAYS != 0 ? 1 / v_position.z : gl_FragCoord.w; }

// Whether the fragment is in a hole or outside the depth limits. Discard it only after all reads,
// which need their neighbours' derivatives.
bool Absent(float opacity) {
#if SHADING == SHADING_WIREFRAME
  if (EdgeDistance() > wire_width) return true;
#endif
#if DEPTH_LIMITS
  float depth = v_depth_axis == vec3(0) ? length(v_position) : dot(v_depth_axis, v_position);
  if (depth < v_depth_limits.x || depth > v_depth_limits.y) return true;
#endif
  return (CUTOUT != 0 || TRANSLUCENT != 0) && opacity < v_cutoff;
}

// What multiplies the base colour.
vec4 Paint() {
  vec4 color = vec4(1);
#if VERTEX_COLORS
  color *= v_color;
#endif
#if BASE_COLOR_UV >= 0
  color *= READ(BASE_COLOR);
#endif
  return color;
}

// With opacity.
vec4 BaseColor() { return v_base_color * Paint(); }

// `bump` is the normal in tangent space.
vec3 ShadingNormal(vec3 bump) {
  vec3 normal = v_normal;
#if NORMAL_UV >= 0
  bump.xy *= v_strengths.x;
  normal = v_tangent.xyz * bump.x + cross(normal, v_tangent.xyz) * (v_tangent.w * bump.y) +
           normal * bump.z;
#endif
  return normal * ((gl_FrontFacing ? 1 : -1) * inversesqrt(dot(normal, normal) + 1e-30)) -
         vec3(0, 0, 1e-12);
}

// Adds the spread of the normal over the pixel, so that small highlights do not sparkle
// (Tokuyoshi and Kaplanyan 2019).
float Widened(float roughness, vec3 normal) {
  vec3 dx = dFdx(normal);
  vec3 dy = dFdy(normal);
  float spread = min(0.12 * (dot(dx, dx) + dot(dy, dy)), 0.18);
  return sqrt(sqrt(min(Square(Square(roughness)) + spread, 1)));
}

Fragment ReadMaterial(vec3 base_color) {
#if UNLIT
  return Fragment(SurfaceMaterial(vec3(0), 0, 1, 0), vec3(0, 0, -1), base_color, v_strengths.y);
#else
  vec3 bump = vec3(0, 0, 1);
  vec2 finish = v_finish.xy;
#if PAIRED
  vec4 pair = READ(NORMAL);
  bump.xy = pair.xy * 2 - 1;
  bump.z = sqrt(max(1 - dot(bump.xy, bump.xy), 0));
  finish *= pair.wz;
#else
#if NORMAL_UV >= 0
  bump = READ(NORMAL).xyz * 2 - 1;
#endif
#if METALLIC_ROUGHNESS_UV >= 0
  finish *= READ(METALLIC_ROUGHNESS).bg;
#endif
#endif
  Fragment fragment = Fragment(SurfaceMaterial(base_color, finish.x, finish.y, v_finish.z),
                               ShadingNormal(bump), v_emissive, 1);
  fragment.material.roughness = Widened(fragment.material.roughness, fragment.normal);
#if OCCLUSION_UV >= 0
  fragment.occlusion = mix(1, READ(OCCLUSION).r, v_strengths.y);
#endif
#if EMISSIVE_UV >= 0
  fragment.emission *= READ(EMISSIVE).rgb;
#endif
  return fragment;
#endif
}
