#pragma once

#include "renderer/raster/pixel/shadow_maps.glsl"

// How far toward the light, from p, lies what the map holds on the light's way to x; in units of
// `span`, and 0 if it is not above the surface.
float BlockerOver(Light light, int i, Kind kind, vec3 p, vec3 x, vec3 n, vec3 l, float span) {
  Tap tap = TapAt(light, i, kind, p, x, n);
  x += n * (kLift * tap.texel);
  vec3 blocker;
  if (kind.shadow == SHADOW_CASCADES) {
    float depth = OneTexel(cascades, PlaceOf(tap), tap.layer);
    blocker = x + l * ((depth - tap.depth) * CASCADE_DEPTH * tap.side * tap.texel);
  } else {
    float depth = OneTexel(lamp_maps, PlaceOf(tap), tap.layer);
    blocker = mix(vec3(light.position), x, tap.depth / max(depth, 1e-3 * tap.depth));
  }
  return Select(dot(blocker - p, n) > kLift * tap.texel, max(dot(blocker - p, l), 0) / span, 0);
}

// A unit vector at right angles to another.
vec3 Across(vec3 n) {
  return normalize(cross(n, Select(abs(n.x) < 0.7, vec3(1, 0, 0), vec3(0, 1, 0))));
}

// A point of the light, from p, for two uniform numbers. A sun is put at `span`.
vec3 TowardLight(int i, Kind kind, vec3 p, vec3 l, float span, vec2 u) {
  vec2 round = OnCircle(u.y) * sqrt(u.x);
  if (kind.shape == SHAPE_BALL) {
    vec3 across = Across(l);
    float radius = DETAIL(i, DETAIL_EDGE_U).w * (HAS(kind, LIGHT_DIRECTIONAL) ? span : 1);
    return l * span + (across * round.x + cross(l, across) * round.y) * radius;
  }
  if (kind.shape == SHAPE_DISK) u = round * 0.5 + 0.5;
  if (kind.shape == SHAPE_TRIANGLE) u = vec2(1 - u.y, u.y) * sqrt(u.x);
  return vec3(DETAIL(i, DETAIL_ORIGIN)) + vec3(DETAIL(i, DETAIL_EDGE_U)) * u.x +
         vec3(DETAIL(i, DETAIL_EDGE_V)) * u.y - p;
}

// Casts rays at the light through the map. A few taps along each find how high a blocker is, and
// one more says whether the ray is behind it at that height. The samples of a pixel share one
// lattice of points on the light.
RARE float Penumbra(int i, Kind kind, vec3 p, vec3 n, vec3 l, vec2 sample_at, Tap own) {
  int rays = SUPERSAMPLING > 3 ? 2 : 3;
  Light light = LightAt(i);
  float samples = SUPERSAMPLING * SUPERSAMPLING;
  float span =
      HAS(kind, LIGHT_DIRECTIONAL) ? 8 * own.side * own.texel : length(vec3(light.position) - p);
  vec2 pixel = floor(sample_at / SUPERSAMPLING);
  float first = dot(floor(sample_at - pixel * SUPERSAMPLING), vec2(1, SUPERSAMPLING));
  vec2 turn = fract(vec2(0.7549, 0.5698) * pixel.x + vec2(0.5698, -0.2451) * pixel.y);
  float under = BlockerOver(light, i, kind, p, p, n, l, span);
  vec2 lit = vec2(0, 1e-30);
  for (int ray = 0; ray < rays; ++ray) {
    vec2 u = fract(turn + vec2(1 / (rays * samples), 0.618034) * (first + ray * samples));
    vec3 way = TowardLight(i, kind, p, l, span, u);
    float rise = dot(way, l) / span;
    float height = 0;
    float along = 0.6;
    for (int tap = 0; tap < 4 && Any(under <= 0); ++tap, along *= 0.27) {
      float found = BlockerOver(light, i, kind, p, p + way * along, n, l, span) / rise;
      height = Select(found > 0.2 * along, found, height);
    }
    height = Select(under > 0, under / rise, height);
    float open = 1;
    if (Any(height > 0)) {
      // A round blocker's outline lies lower than its top.
      float rim =
          BlockerOver(light, i, kind, p, p + way * min(0.7 * height, 0.95), n, l, span) / rise;
      height = Select(rim > 0 && rim < height, max(2 * rim - height, 0.7 * height), height);
      float found = BlockerOver(light, i, kind, p, p + way * min(height, 0.95), n, l, span) / rise;
      open = Select(height > 0 && found > 0.5 * height, 0, 1);
    }
    lit += vec2(open, 1) *
           ((max(dot(n, way), 0) + 1e-6 * span) / Square(dot(way, way) / Square(span)));
  }
  return lit.x / lit.y;
}

float Filter(sampler2DArray depths, Kind kind, Tap tap) {
  return HAS(kind, LIGHT_SMOOTH) ? SmoothShadow(depths, tap) : SharpShadow(depths, tap);
}

// A cascade fades out past its reach, as far as its map goes, so that no seam shows. A curved lens
// shades more samples than it has pixels, and is spared the cost.
float WithFinerCascade(Light light, int i, Kind kind, vec3 p, vec3 n, float lit) {
  if (CURVED_LENS != 0) return lit;
  float place = LadderPlace(p, light.attenuation.x);
  float share = Select(place > 0, 1 - (place + 1 - ceil(place)) / CASCADE_OVERLAP, 0);
  if (!Any(share > 0)) return lit;
  Tap tap = TapAt(light, i, kind, p * (2 / CASCADE_RATIO), p, n);
  share *= Saturate(16 - 32 * (max(abs(tap.at.x), abs(tap.at.y)) + 2) / tap.side);
  return Select(share > 0, mix(lit, Filter(cascades, kind, tap), share), lit);
}

// The share of light i that reaches the point p, whose normal is n. l points to the light.
vec3 Unshadowed(Light light, int i, Kind kind, vec3 p, vec3 n, vec3 l, vec2 sample_at) {
  if (kind.shadow == SHADOW_NONE || SHADOWED == 0) return vec3(1);
  Tap tap = TapAt(light, i, kind, p, p, n);
  bool sun = kind.shadow == SHADOW_CASCADES;
  float lit;
  if (HAS(kind, LIGHT_SOFT)) {
    lit = Penumbra(i, kind, p, n, l, sample_at, tap);
  } else if (sun) {
    lit = WithFinerCascade(light, i, kind, p, n, Filter(cascades, kind, tap));
  } else {
    lit = Filter(lamp_maps, kind, tap);
  }
  // A tint has no depth, so a transparent surface would get its own.
  if (!HAS(kind, LIGHT_TINTED) || TRANSLUCENT != 0 || GLASS != 0) return vec3(lit);
  return lit * (sun ? BilinearTint(cascade_tints, PlaceOf(tap), tap.layer)
                    : BilinearTint(lamp_tints, PlaceOf(tap), tap.layer));
}
