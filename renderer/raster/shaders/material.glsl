// A material at one fragment. Each *_UV define is a texture's set of coordinates, or -1 for none.
#define VARYING in
#include "renderer/raster/shaders/varyings.glsl"
#include "renderer/shading/brdf.h"

layout(binding = UNIT_BASE_COLOR) uniform sampler2D base_color_texture;
layout(binding = UNIT_METALLIC_ROUGHNESS) uniform sampler2D metallic_roughness_texture;
layout(binding = UNIT_NORMAL) uniform sampler2D normal_texture;
layout(binding = UNIT_OCCLUSION) uniform sampler2D occlusion_texture;
layout(binding = UNIT_EMISSIVE) uniform sampler2D emissive_texture;

#define READ(image, set) texture(image, set == 0 ? v_uv0 : v_uv1)

struct Fragment {
  SurfaceMaterial material;
  vec3 normal;  // Toward the viewer's side; not of unit length.
  vec3 emission;
  float occlusion;
};

// With opacity. Discards the fragment in a hole of a cutout.
vec4 BaseColor() {
  vec4 color = v_base_color;
#if VERTEX_COLORS
  color *= v_color;
#endif
#if BASE_COLOR_UV >= 0
  color *= READ(base_color_texture, BASE_COLOR_UV);
#endif
#if CUTOUT
  if (color.a < v_cutoff) discard;
#endif
  return color;
}

vec3 ShadingNormal() {
  vec3 normal = v_normal;
#if NORMAL_UV >= 0
  vec3 bump = READ(normal_texture, NORMAL_UV).xyz * 2 - 1;
  bump.xy *= v_strengths.x;
  normal = v_tangent.xyz * bump.x + cross(normal, v_tangent.xyz) * (v_tangent.w * bump.y) +
           normal * bump.z;
#endif
  // The small term keeps it from being zero.
  return (gl_FrontFacing ? normal : -normal) - vec3(0, 0, 1e-12);
}

Fragment ReadMaterial(vec3 base_color) {
#if UNLIT
  return Fragment(SurfaceMaterial(vec3(0), 0, 1, 0), vec3(0, 0, -1), base_color, 1);
#else
  Fragment fragment = Fragment(SurfaceMaterial(base_color, v_finish.x, v_finish.y, v_finish.z),
                               ShadingNormal(), v_emissive, 1);
#if METALLIC_ROUGHNESS_UV >= 0
  vec4 finish = READ(metallic_roughness_texture, METALLIC_ROUGHNESS_UV);
  fragment.material.metallic *= finish.b;
  fragment.material.roughness *= finish.g;
#endif
#if OCCLUSION_UV >= 0
  fragment.occlusion = mix(1, READ(occlusion_texture, OCCLUSION_UV).r, v_strengths.y);
#endif
#if EMISSIVE_UV >= 0
  fragment.emission *= READ(emissive_texture, EMISSIVE_UV).rgb;
#endif
  return fragment;
#endif
}
