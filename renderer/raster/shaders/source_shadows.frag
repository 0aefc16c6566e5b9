// Takes the shadows of the environment's lesser sources into each texel of occlusion. They are
// soft, so this resolution serves, and each 4 by 4 block shares one lattice of rays.
#undef SUPERSAMPLING
#define SUPERSAMPLING 4
#define LAYERED 0
#define GLASS 0
#define TRANSLUCENT 0
#define SHADOWED 1
#define VARYING_BLOCK in
#include "renderer/raster/shaders/lighting.glsl"
#include "renderer/raster/shaders/occlusion_mean.glsl"
#include "renderer/shading/color.h"

// There is no room to pass them on.
#undef LIGHT
#define LIGHT(i) block_lights[i]

layout(location = 0) out vec4 point_and_share;

// The light of a source on the point, over pi: all of it, and what is not in shadow.
vec2 FromSource(Light light, int i, Kind kind, vec3 p, vec3 n) {
  vec3 l = -light.axis_z.xyz;
  vec3 whole = light.color.rgb * (Saturate(dot(n, l)) / kPi);
  return vec2(Luminance(whole),
              Luminance(whole * Unshadowed(light, i, kind, p, n, l, gl_FragCoord.xy)));
}

void main() {
  vec4 occluded = texelFetch(coarse, ivec2(gl_FragCoord.xy));
  uvec4 own = texelFetch(screen, OnScreen(floor(gl_FragCoord.xy) * 2 + 0.5));
  vec3 n = UnpackNormal(own);
  vec2 sources = vec2(0);
#define ADD_SOURCE(light, i, kind) sources += FromSource(light, i, kind, occluded.xyz, n);
  FOR_EACH_LIGHT(ADD_SOURCE)
  float all = max(Luminance(WideSurroundings(n)), sources.x) + 1e-30;
  float share = (occluded.w * (all - sources.x) + sources.y) / all;
  // A mirror shows what is in the mirror direction, whatever the shadow on it.
  SurfaceMaterial material = UnpackMaterial(own);
  float matte = 1 - material.metallic * Saturate(1.5 - 2.5 * material.roughness);
  point_and_share =
      vec4(occluded.xyz,
           HasSurface(own) && TakesShadows(own) ? mix(occluded.w, share, matte) : occluded.w);
}
