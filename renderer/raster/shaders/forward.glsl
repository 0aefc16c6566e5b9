// Shades a fragment where it is drawn, for what the G-buffer cannot hold.
#include "renderer/raster/pixel/lighting.glsl"
#include "renderer/raster/shaders/classic.glsl"
#include "renderer/raster/shaders/material.glsl"
#include "renderer/shading/finish.h"

layout(binding = UNIT_SPECULAR) uniform sampler2D SPECULAR_MAP;
layout(binding = UNIT_SPECULAR_COLOR) uniform sampler2D SPECULAR_COLOR_MAP;
layout(binding = UNIT_COAT) uniform sampler2D COAT_MAP;
layout(binding = UNIT_COAT_ROUGHNESS) uniform sampler2D COAT_ROUGHNESS_MAP;
layout(binding = UNIT_COAT_NORMAL) uniform sampler2D COAT_NORMAL_MAP;
layout(binding = UNIT_SHEEN_COLOR) uniform sampler2D SHEEN_COLOR_MAP;
layout(binding = UNIT_SHEEN_ROUGHNESS) uniform sampler2D SHEEN_ROUGHNESS_MAP;
layout(binding = UNIT_ANISOTROPY) uniform sampler2D ANISOTROPY_MAP;
layout(binding = UNIT_IRIDESCENCE) uniform sampler2D IRIDESCENCE_MAP;
layout(binding = UNIT_FILM_THICKNESS) uniform sampler2D FILM_THICKNESS_MAP;

LayerTexels ReadLayerTexels() {
  LayerTexels texels = BlankTexels();
#if SPECULAR_UV >= 0
  texels.specular = READ(SPECULAR);
#endif
#if SPECULAR_COLOR_UV >= 0
  texels.specular_color = READ(SPECULAR_COLOR);
#endif
#if TRANSMISSION_UV >= 0
  texels.transmission = READ(TRANSMISSION);
#endif
#if COAT_UV >= 0
  texels.coat = READ(COAT);
#endif
#if COAT_ROUGHNESS_UV >= 0
  texels.coat_roughness = READ(COAT_ROUGHNESS);
#endif
#if COAT_NORMAL_UV >= 0
  texels.coat_normal = READ(COAT_NORMAL);
#endif
#if SHEEN_COLOR_UV >= 0
  texels.sheen_color = READ(SHEEN_COLOR);
#endif
#if SHEEN_ROUGHNESS_UV >= 0
  texels.sheen_roughness = READ(SHEEN_ROUGHNESS);
#endif
#if ANISOTROPY_UV >= 0
  texels.anisotropy = READ(ANISOTROPY);
#endif
#if IRIDESCENCE_UV >= 0
  texels.iridescence = READ(IRIDESCENCE);
#endif
#if FILM_THICKNESS_UV >= 0
  texels.film_thickness = READ(FILM_THICKNESS);
#endif
  return texels;
}

#if LAYERED
// Returns the share of the light from behind that passes.
vec3 AddLayers(inout Point point, SurfaceMaterial material) {
  LayerTexels texels = ReadLayerTexels();
  material.roughness = BaseRoughness(factors, texels, material.roughness);
  float side = gl_FrontFacing ? 1 : -1;
  vec3 normal = normalize(v_normal);
  vec3 tangent = normalize(v_tangent.xyz);
  Finish finish =
      FinishOf(factors, texels, material,
               TangentFrame(tangent * side, cross(normal, tangent) * (v_tangent.w * side),
                            normal * side, point.n, point.v));
  finish.coat_roughness = Widened(finish.coat_roughness, finish.coat_normal);
  // Both faces of glass reflect.
  finish.dielectric_f0 *= mix(vec3(1), 2 / (1 + finish.dielectric_f0), finish.transmission);
  material.roughness = point.roughness = finish.roughness;
  material.specular = finish.specular;
  float nv = point.brdf.nv;
  point.brdf = MakeFinishedBrdf(material, finish, nv, AlbedoAt(nv, material.roughness));
  float coat_nv = clamp(dot(finish.coat_normal, point.v), 1e-3, 1);
  point.cover = MakeCover(finish, coat_nv, AlbedoAt(coat_nv, finish.coat_roughness));
  point.finish = finish;
  vec3 through = point.brdf.diffuse * finish.transmission;
  point.brdf.diffuse -= through;
  return through * point.cover.under;
}
#endif

// `through` gets the share of the light from behind that passes.
vec3 ShadeFragment(vec3 base_color, out vec3 through) {
  Fragment fragment = ReadMaterial(base_color);
  vec3 radiance = FIRST_GROUP != 0 ? fragment.emission : vec3(0);
  through = vec3(0);
#if !UNLIT
  Point point = PointAt(gl_FragCoord.xy, 1 / InverseDepth(), fragment.normal, fragment.material);
#if LAYERED
  through = AddLayers(point, fragment.material);
#endif
#if SHADING
  radiance += ClassicLight(point, base_color, fragment.occlusion);
#else
  radiance += Reflected(point, fragment.occlusion);
#endif
#endif
  return radiance;
}
