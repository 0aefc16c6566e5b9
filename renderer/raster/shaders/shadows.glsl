// Each function returns the share of light i that reaches point p, whose normal is n.
#include "renderer/raster/shaders/uniforms.glsl"

layout(binding = UNIT_LAMP_SHADOWS) uniform sampler2DArrayShadow lamp_maps;
layout(binding = UNIT_CASCADES) uniform sampler2DArrayShadow cascades;

// Points are lifted off their surface by this many texels, which covers the error of simplified
// casters and the part of the filter that the slope bias in shadow_pass.cc does not.
const float kLift = 1.25;

float Filter(sampler2DArrayShadow maps, vec2 uv, float layer, float depth, float half_texel) {
#if WIDE_SHADOW_FILTER
  vec4 taps = uv.xyxy + vec4(-half_texel, -half_texel, half_texel, half_texel);
  return 0.25 *
         (texture(maps, vec4(taps.xy, layer, depth)) + texture(maps, vec4(taps.zy, layer, depth)) +
          texture(maps, vec4(taps.xw, layer, depth)) + texture(maps, vec4(taps.zw, layer, depth)));
#else
  return texture(maps, vec4(uv, layer, depth));
#endif
}

// q is in the map's frame.
float ReadLampMap(int i, vec3 q, float layer) {
  float inverse_z = 1 / max(q.z, 1e-9);
  return Filter(lamp_maps, q.xy * (inverse_z * lights[i].shadow.x) + 0.5, layer,
                lights[i].shadow.w * inverse_z, lights[i].shadow.z);
}

float ShadowOfSpot(int i, vec3 p, vec3 n) {
  vec3 offset = p - lights[i].position.xyz;
  float texel = -dot(offset, lights[i].toward.xyz) * lights[i].shadow.y;
  return ReadLampMap(i, lights[i].light_from_view * (offset + n * (kLift * texel)),
                     lights[i].maps[0].w);
}

float ShadowOfCube(int i, vec3 p, vec3 n) {
  vec3 q = lights[i].light_from_view * (p - lights[i].position.xyz);
  vec3 size = abs(q);
  float major = max(max(size.x, size.y), size.z);
  q += lights[i].light_from_view * n * (kLift * major * lights[i].shadow.y);
  q = size.x == major ? q.yzx : size.y == major ? q.zxy : q;
  int face = (size.x == major ? 0 : size.y == major ? 2 : 4) + (q.z < 0 ? 1 : 0);
  return ReadLampMap(i, q.z < 0 ? q * vec3(-1, 1, -1) : q, lights[i].maps[face].w);
}

float ShadowOfCascades(int i, vec3 p, vec3 n) {
  const float kStopsPerCascade = log2(CASCADE_RATIO);
  float cascade =
      clamp(ceil(log2(p.z * lights[i].shadow.w) / kStopsPerCascade - 0.001), 0, MAX_MAPS - 1);
  vec4 map = lights[i].maps[int(cascade)];
  // In widths of the map.
  vec3 offset = p * (lights[i].shadow.x * exp2(-kStopsPerCascade * cascade)) +
                n * (kLift * 2 * lights[i].shadow.z);
  vec3 q = lights[i].light_from_view * offset;
  return Filter(cascades, map.xy + q.xy, map.w, map.z - q.z / CASCADE_DEPTH, lights[i].shadow.z);
}
