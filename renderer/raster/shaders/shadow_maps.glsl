// Where points fall in shadow maps, and what the maps hold there.
#include "renderer/raster/shaders/lighting_block.glsl"

layout(binding = UNIT_LAMP_SHADOWS) uniform sampler2DArray lamp_maps;
layout(binding = UNIT_CASCADES) uniform sampler2DArray cascades;
layout(binding = UNIT_LAMP_TINTS) uniform sampler2DArray lamp_tints;
layout(binding = UNIT_CASCADE_TINTS) uniform sampler2DArray cascade_tints;

// Points are lifted off their surface by this many texels, which covers the error of simplified
// casters and the part of the filter that the slope bias in shadow_pass.cc does not.
const float kLift = 1.25;

struct Tap {
  vec2 at;  // In texels from the middle of the map.
  float layer;
  float depth;
  float side;
  float texel;  // Its width there, in metres.
};

vec3 LightFromView(Light light, vec3 v) {
  return vec3(dot(light.axis_x.xyz, v), dot(cross(light.axis_z.xyz, light.axis_x.xyz), v),
              dot(light.axis_z.xyz, v));
}

// Which of the maps that each reach CASCADE_RATIO times as far serves the point p.
float RungOf(vec3 p, float inverse_first_reach) {
  float away = CURVED_LENS != 0 ? length(p) : p.z;
  return clamp(ceil(log2(away * inverse_first_reach) / log2(CASCADE_RATIO) - 0.001), 0,
               MAX_MAPS - 1);
}

// q and n are in the map's frame. `window` is its middle, its texels a unit, and its layer.
Tap LampTap(vec3 q, vec3 n, vec4 window) {
  float texel = q.z / window.z;
  q += n * (texel * kLift);
  float inverse_z = 1 / max(q.z, 1e-9);
  return Tap((q.xy * inverse_z - window.xy) * window.z, window.w, LAMP_NEAR * inverse_z,
             SURROUNDINGS.ambient.w, texel);
}

// The frames of AddLampMaps in shadow_layout.cc.
vec3 InFace(vec3 q, int face) {
  q = face < 2 ? q.yzx : face < 4 ? q.zxy : q;
  return (face & 1) != 0 ? q * vec3(-1, 1, -1) : q;
}

// Of the point x, lifted along n, in the map that serves the point p.
Tap TapAt(Light light, int i, Kind kind, vec3 p, vec3 x, vec3 n) {
  if (kind.shadow == SHADOW_CASCADES) {
    float cascade = RungOf(p, light.attenuation.x);
    vec4 map = DETAIL(i, int(cascade));
    float density = light.axis_x.w * exp2(-log2(CASCADE_RATIO) * cascade);
    vec3 q = LightFromView(light, x * density + n * kLift);
    float side = light.attenuation.y;
    return Tap(map.xy + q.xy, map.w, map.z - q.z / (CASCADE_DEPTH * side), side, 1 / density);
  }
  vec3 q = LightFromView(light, x - light.position.xyz);
  n = LightFromView(light, n);
  int face = 4;
  float layer = light.color.w;
  if (kind.shadow == SHADOW_CUBE) {
    vec3 size = abs(q);
    float major = max(max(size.x, size.y), size.z);
    face = size.x == major ? int(q.x < 0) : size.y == major ? 2 + int(q.y < 0) : 4 + int(q.z < 0);
    layer = DETAIL(i, face).w;
  }
  Tap tap = LampTap(InFace(q, face), InFace(n, face), vec4(0, 0, light.axis_x.w, layer));
  if (!HAS(kind, LIGHT_FOCUSED)) return tap;
  vec4 focus = DETAIL(i, DETAIL_FOCUS);
  float rung = RungOf(p, focus.x);
  q = InFace(q, int(focus.z));
  Tap fine =
      LampTap(q, InFace(n, int(focus.z)), DETAIL(i, FIRST_FOCUS + int(min(rung, focus.y - 1))));
  return rung < focus.y && q.z > 0 && max(abs(fine.at.x), abs(fine.at.y)) < fine.side / 2 - 2 ? fine
                                                                                              : tap;
}

vec3 PlaceOf(Tap tap) { return vec3(tap.at / tap.side + 0.5, tap.layer); }

// Both filters return the share that is lit.
float Bilinear(sampler2DArray depths, Tap tap) {
  float side = tap.side;
  vec2 at = tap.at + 0.5 * side - 0.5;
  vec2 corner = floor(at);
  vec2 f = at - corner;
  vec4 lit =
      step(textureGather(depths, vec3((corner + 1) * (1 / side), tap.layer)), vec4(tap.depth));
  vec2 rows = lit.wx + (lit.zy - lit.wx) * f.x;
  return rows.x + (rows.y - rows.x) * f.y;
}

// A quadratic B-spline over 3 by 3 texels.
float Smooth(sampler2DArray depths, Tap tap) {
  float side = tap.side;
  vec2 at = tap.at + 0.5 * side - 1;
  vec2 corner = floor(at);
  vec2 f = at - corner;
  vec2 weights[3] = {0.5 * (1 - f) * (1 - f), 0.5 + f * (1 - f), 0.5 * f * f};
  float lit = 0;
  for (int y = 0; y < 3; ++y) {
    float row = 0;
    for (int x = 0; x < 3; ++x) {
      vec2 uv = (corner + (vec2(x, y) + 0.5)) * (1 / side);
      row += tap.depth >= textureLod(depths, vec3(uv, tap.layer), 0).x ? weights[x].x : 0;
    }
    lit += row * weights[y].y;
  }
  return lit;
}
