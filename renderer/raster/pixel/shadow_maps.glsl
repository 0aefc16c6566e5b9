// Where points fall in shadow maps, and what the maps hold there.
#pragma once

#include "renderer/raster/pixel/lighting_block.glsl"

INPUT(sampler2DArray, lamp_maps, UNIT_LAMP_SHADOWS);
INPUT(sampler2DArray, cascades, UNIT_CASCADES);
INPUT(sampler2DArray, lamp_tints, UNIT_LAMP_TINTS);
INPUT(sampler2DArray, cascade_tints, UNIT_CASCADE_TINTS);

// Points are lifted off their surface by this many texels, which covers the error of simplified
// casters and the part of the filter that the slope bias in shadow_pass.cc does not.
CONSTANT float kLift = 1.25;

struct Tap {
  vec2 at;  // In texels from the middle of the map.
  float layer;
  float depth;
  float side;
  float texel;  // Its width there, in metres.
};

vec3 LightFromView(Light light, vec3 v) {
  return InFrame(v, vec3(light.axis_x), vec3(light.axis_z));
}

// How far the point p is, among maps that each reach CASCADE_RATIO times as far.
float LadderPlace(vec3 p, float inverse_first_reach) {
  float away = CURVED_LENS != 0 ? length(p) : p.z;
  return log2(away * inverse_first_reach) * (1 / LOG2_CASCADE_RATIO) - 0.001;
}

// Which of those serves it.
float RungOf(vec3 p, float inverse_first_reach) {
  return clamp(ceil(LadderPlace(p, inverse_first_reach)), 0, MAX_MAPS - 1);
}

// q and n are in the map's frame. `window` is its middle, its texels a unit, and its layer.
Tap LampTap(vec3 q, vec3 n, vec4 window) {
  float texel = q.z / window.z;
  q += n * (texel * kLift);
  float inverse_z = 1 / max(q.z, 1e-9);
  Tap tap = {(vec2(q) * inverse_z - vec2(window)) * window.z, window.w, LAMP_NEAR * inverse_z,
             surroundings.ambient.w, texel};
  return tap;
}

// The frames of AddLampMaps in shadow_layout.cc.
vec3 InFace(vec3 q, float face) {
  q = Select(face < 2, vec3(q.y, q.z, q.x), Select(face < 4, vec3(q.z, q.x, q.y), q));
  return Select(fract(0.5 * face) > 0, vec3(-q.x, q.y, -q.z), q);
}

float FaceOf(vec3 q) {
  vec3 size = abs(q);
  vec3 faces = vec3(1, 3, 5) - step(0, q);
  return Select(size.x >= max(size.y, size.z), faces.x, Select(size.y >= size.z, faces.y, faces.z));
}

// Of the point x, lifted along n, in the map that serves the point p.
Tap TapAt(Light light, int i, Kind kind, vec3 p, vec3 x, vec3 n) {
  if (kind.shadow == SHADOW_CASCADES) {
    float cascade = RungOf(p, light.attenuation.x);
    vec4 map = DETAIL(i, cascade);
    float density = light.axis_x.w * exp2(-LOG2_CASCADE_RATIO * cascade);
    // A lift toward the light does not move the shadow's edge, but leaks where the light grazes.
    float facing = max(-dot(n, vec3(light.axis_z)), 1e-3);
    float toward = min(kLift / facing, 10 * facing);
    vec3 q = LightFromView(light, x * density + n * (kLift - toward * facing)) - vec3(0, 0, toward);
    float side = light.attenuation.y;
    Tap tap = {vec2(map) + vec2(q), map.w, map.z - q.z / (CASCADE_DEPTH * side), side, 1 / density};
    return tap;
  }
  vec3 q = LightFromView(light, x - vec3(light.position));
  n = LightFromView(light, n);
  Tap tap;
  if (kind.shadow == SHADOW_CUBE) {
    float face = FaceOf(q);
    tap = LampTap(InFace(q, face), InFace(n, face), vec4(0, 0, light.axis_x.w, DETAIL(i, face).w));
  } else {
    tap = LampTap(q, n, vec4(0, 0, light.axis_x.w, light.color.w));
  }
  if (!HAS(kind, LIGHT_FOCUSED)) return tap;
  vec4 focus = DETAIL(i, DETAIL_FOCUS);
  float rung = RungOf(p, focus.x);
  q = InFace(q, focus.z);
  Tap fine = LampTap(q, InFace(n, focus.z), DETAIL(i, FIRST_FOCUS + min(rung, focus.y - 1)));
  return Select(
      rung < focus.y && q.z > 0 && max(abs(fine.at.x), abs(fine.at.y)) < 0.5 * fine.side - 2, fine,
      tap);
}

vec2 PlaceOf(Tap tap) { return tap.at + 0.5 * tap.side; }

// Interpolates the result of TwoByTwo.
float Between(vec4 texels, vec2 share) {
  return mix(mix(texels.x, texels.y, share.x), mix(texels.z, texels.w, share.x), share.y);
}

// Both filters return the share that is lit.
float SharpShadow(sampler2DArray depths, Tap tap) {
  vec2 at = PlaceOf(tap) - 0.5;
  return Between(step(TwoByTwo(depths, floor(at), tap.layer), vec4(tap.depth)), fract(at));
}

// Of a quadratic B-spline.
vec3 ThreeWeights(float f) { return vec3(0.5 * Square(1 - f), 0.5 + f * (1 - f), 0.5 * f * f); }

float SmoothShadow(sampler2DArray depths, Tap tap) {
  vec2 at = PlaceOf(tap) - 1;
  vec2 corner = floor(at);
  vec3 down = ThreeWeights(at.y - corner.y);
  vec3 depth = vec3(tap.depth);
  vec3 columns = step(ThreeTexels(depths, corner, tap.layer), depth) * down.x +
                 step(ThreeTexels(depths, corner + vec2(0, 1), tap.layer), depth) * down.y +
                 step(ThreeTexels(depths, corner + vec2(0, 2), tap.layer), depth) * down.z;
  return dot(columns, ThreeWeights(at.x - corner.x));
}
