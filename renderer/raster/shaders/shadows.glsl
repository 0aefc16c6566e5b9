// Each ShadowOf function returns the share of a light that reaches point p, whose normal is n.
// `first_map` is where the light's entries in `maps` start; `wide`, a constant, picks the filter.
#include "renderer/raster/shaders/lighting_block.glsl"

layout(binding = UNIT_LAMP_SHADOWS) uniform sampler2DArray lamp_maps;
layout(binding = UNIT_CASCADES) uniform sampler2DArray cascades;

// Points are lifted off their surface by this many texels, which covers the error of simplified
// casters and the part of the filter that the slope bias in shadow_pass.cc does not.
const float kLift = 1.25;

vec3 LightFromView(Light light, vec3 v) {
  return vec3(dot(light.axis_x.xyz, v), dot(cross(light.axis_z.xyz, light.axis_x.xyz), v),
              dot(light.axis_z.xyz, v));
}

// In both filters, `at` is in texels from the middle of the map.
float Bilinear(sampler2DArray depths, float side, vec2 at, float layer, float depth) {
  at += 0.5 * side - 0.5;
  vec2 corner = floor(at);
  vec2 f = at - corner;
  vec4 lit = step(textureGather(depths, vec3((corner + 1) * (1 / side), layer)), vec4(depth));
  vec2 rows = lit.wx + (lit.zy - lit.wx) * f.x;
  return rows.x + (rows.y - rows.x) * f.y;
}

// A quadratic B-spline over 3 by 3 texels.
float Smooth(sampler2DArray depths, float side, vec2 at, float layer, float depth) {
  at += 0.5 * side - 1;
  vec2 corner = floor(at);
  vec2 f = at - corner;
  vec2 weights[3] = {0.5 * (1 - f) * (1 - f), 0.5 + f * (1 - f), 0.5 * f * f};
  float lit = 0;
  for (int y = 0; y < 3; ++y) {
    float row = 0;
    for (int x = 0; x < 3; ++x) {
      vec2 uv = (corner + (vec2(x, y) + 0.5)) * (1 / side);
      row += depth >= textureLod(depths, vec3(uv, layer), 0).x ? weights[x].x : 0;
    }
    lit += row * weights[y].y;
  }
  return lit;
}

float Filter(sampler2DArray depths, bool wide, float side, vec2 at, float layer, float depth) {
  return wide ? Smooth(depths, side, at, layer, depth) : Bilinear(depths, side, at, layer, depth);
}

// q is in the map's frame.
float ReadLampMap(Light light, bool wide, vec3 q, float layer) {
  float inverse_z = 1 / max(q.z, 1e-9);
  return Filter(lamp_maps, wide, SURROUNDINGS.ambient.w, q.xy * (inverse_z * light.axis_x.w), layer,
                LAMP_NEAR * inverse_z);
}

float ShadowOfSpot(Light light, bool wide, vec3 p, vec3 n) {
  vec3 offset = p - light.position.xyz;
  float lift = dot(offset, light.axis_z.xyz) * (kLift / light.axis_x.w);
  return ReadLampMap(light, wide, LightFromView(light, offset + n * lift), light.color.w);
}

float ShadowOfCube(Light light, bool wide, int first_map, vec3 p, vec3 n) {
  vec3 q = LightFromView(light, p - light.position.xyz);
  vec3 size = abs(q);
  float major = max(max(size.x, size.y), size.z);
  q += LightFromView(light, n) * (major * (kLift / light.axis_x.w));
  q = size.x == major ? q.yzx : size.y == major ? q.zxy : q;
  int face = (size.x == major ? 0 : size.y == major ? 2 : 4) + (q.z < 0 ? 1 : 0);
  return ReadLampMap(light, wide, q.z < 0 ? q * vec3(-1, 1, -1) : q, maps[first_map + face].w);
}

float ShadowOfCascades(Light light, bool wide, int first_map, vec3 p, vec3 n) {
  const float kStops = log2(CASCADE_RATIO);
  float away = CURVED_LENS != 0 ? length(p) : p.z;
  float cascade = clamp(ceil(log2(away * light.attenuation.x) / kStops - 0.001), 0, MAX_MAPS - 1);
  vec4 map = maps[first_map + int(cascade)];
  vec3 q = LightFromView(light, p * (light.axis_x.w * exp2(-kStops * cascade)) + n * kLift);
  return Filter(cascades, wide, light.attenuation.y, map.xy + q.xy, map.w,
                map.z - q.z / (CASCADE_DEPTH * light.attenuation.y));
}
