#include "renderer/raster/shaders/shadow_maps.glsl"
#include "renderer/shading/portable.h"

// How far toward the light, from p, lies what the map holds on the light's way to x; in units of
// `span`, and 0 if it is not above the surface.
float BlockerOver(Light light, int i, Kind kind, vec3 p, vec3 x, vec3 n, vec3 l, float span) {
  Tap tap = TapAt(light, i, kind, p, x, n);
  x += n * (kLift * tap.texel);
  vec3 blocker;
  if (kind.shadow == SHADOW_CASCADES) {
    float depth = textureLod(cascades, PlaceOf(tap), 0).x;
    blocker = x + l * ((depth - tap.depth) * CASCADE_DEPTH * tap.side * tap.texel);
  } else {
    float depth = textureLod(lamp_maps, PlaceOf(tap), 0).x;
    blocker = mix(light.position.xyz, x, tap.depth / max(depth, 1e-3 * tap.depth));
  }
  return dot(blocker - p, n) > kLift * tap.texel ? max(dot(blocker - p, l), 0) / span : 0;
}

// A point of the light, from p, for two uniform numbers. A sun is put at `span`.
vec3 TowardLight(Light light, int i, Kind kind, vec3 p, vec3 l, float span, vec2 u) {
  vec2 round = vec2(cos(2 * kPi * u.y), sin(2 * kPi * u.y)) * sqrt(u.x);
  if (kind.shape == SHAPE_BALL) {
    vec3 across = normalize(cross(l, abs(l.x) < 0.7 ? vec3(1, 0, 0) : vec3(0, 1, 0)));
    float radius = DETAIL(i, DETAIL_EDGE_U).w * (HAS(kind, LIGHT_DIRECTIONAL) ? span : 1);
    return l * span + (across * round.x + cross(l, across) * round.y) * radius;
  }
  if (kind.shape == SHAPE_DISK) u = round * 0.5 + 0.5;
  if (kind.shape == SHAPE_TRIANGLE) u = vec2(1 - u.y, u.y) * sqrt(u.x);
  return DETAIL(i, DETAIL_ORIGIN).xyz + DETAIL(i, DETAIL_EDGE_U).xyz * u.x +
         DETAIL(i, DETAIL_EDGE_V).xyz * u.y - p;
}

// Casts rays at the light through the map. A few taps along each find how high a blocker is, and
// one more says whether the ray is behind it at that height. The samples of a pixel share one
// lattice of points on the light.
float Penumbra(Light light, int i, Kind kind, vec3 p, vec3 n, vec3 l, vec2 sample_at, Tap own) {
  const int kRays = 3;
  const int kCount = kRays * SUPERSAMPLING * SUPERSAMPLING;
  float span =
      HAS(kind, LIGHT_DIRECTIONAL) ? 8 * own.side * own.texel : distance(light.position.xyz, p);
  vec2 pixel = floor(sample_at / SUPERSAMPLING);
  int first = int(dot(floor(sample_at - pixel * SUPERSAMPLING), vec2(1, SUPERSAMPLING)));
  vec2 turn = fract(mat2(0.7549, 0.5698, 0.5698, -0.2451) * pixel);
  float under = BlockerOver(light, i, kind, p, p, n, l, span);
  vec2 lit = vec2(0, 1e-30);
  for (int ray = first; ray < kCount; ray += kCount / kRays) {
    vec3 way =
        TowardLight(light, i, kind, p, l, span, fract(turn + ray * vec2(1.0 / kCount, 0.618034)));
    float rise = dot(way, l) / span;
    float height = 0;
    for (float along = 0.6; along > 0.01; along *= 0.27) {
      float found = BlockerOver(light, i, kind, p, p + way * along, n, l, span) / rise;
      if (found > 0.2 * along) height = found;
    }
    if (under > 0) height = under / rise;
    // A round blocker's outline lies lower than its top.
    float rim =
        BlockerOver(light, i, kind, p, p + way * min(0.7 * height, 0.95), n, l, span) / rise;
    if (rim > 0 && rim < height) height = max(2 * rim - height, 0.7 * height);
    float found = BlockerOver(light, i, kind, p, p + way * min(height, 0.95), n, l, span) / rise;
    float weight = (max(dot(n, way), 0) + 1e-6 * span) / Square(dot(way, way) / Square(span));
    lit += vec2(height > 0 && found > 0.5 * height ? 0 : 1, 1) * weight;
  }
  return lit.x / lit.y;
}

// The share of light i that reaches the point p, whose normal is n. l points to the light.
vec3 Unshadowed(Light light, int i, Kind kind, vec3 p, vec3 n, vec3 l, vec2 sample_at) {
  if (kind.shadow == SHADOW_NONE || SHADOWED == 0) return vec3(1);
  Tap tap = TapAt(light, i, kind, p, p, n);
  bool sun = kind.shadow == SHADOW_CASCADES;
  float lit;
  if (HAS(kind, LIGHT_SOFT)) {
    lit = Penumbra(light, i, kind, p, n, l, sample_at, tap);
  } else if (HAS(kind, LIGHT_SMOOTH)) {
    lit = sun ? Smooth(cascades, tap) : Smooth(lamp_maps, tap);
  } else {
    lit = sun ? Bilinear(cascades, tap) : Bilinear(lamp_maps, tap);
  }
  // A tint has no depth, so a transparent surface would get its own.
  if (!HAS(kind, LIGHT_TINTED) || TRANSLUCENT != 0 || GLASS != 0) return vec3(lit);
  return lit * (sun ? textureLod(cascade_tints, PlaceOf(tap), 0)
                    : textureLod(lamp_tints, PlaceOf(tap), 0))
                   .rgb;
}
