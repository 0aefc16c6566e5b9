// Integrals over the outline of a light, by Lambert's formula for a polygon. The same formula gives
// the share of GGX's visible normals that mirror the light, since stretching makes those a
// hemisphere. So no fitted table is needed. The outline's edges are curves among the normals, and
// it gets a corner nearest to the mirror direction, where that matters.
#pragma once

#include "renderer/raster/pixel/lighting_block.glsl"
#include "renderer/shading/directions.h"

// From the lit point. A round one has its centre in `origin`, and radii in u and v.
struct Outline {
  vec3 origin;
  vec3 u;
  vec3 v;
};

// Sums over an outline that is given corner by corner, in a frame whose z is the normal.
struct Walk {
  vec3 view;
  vec3 stretch;
  vec3 top;  // The outline's highest point.
  vec3 last;
  vec3 last_facet;
  vec3 flux;  // The integral of the direction, over the solid angle.
  vec3 facet_flux;
};

vec3 EdgeFlux(vec3 a, vec3 b) {
  vec3 axis = cross(a, b - a);
  float sine = length(axis);
  return axis * (0.5 * Angle(sine, dot(a, b)) / max(sine, 1e-20));
}

RARE void Visit(INOUT(Walk) walk, vec3 corner, bool first) {
  // What lies under the horizon slides up to it, inside the outline.
  corner = normalize(
      Select(corner.z < 0, mix(corner, walk.top, corner.z / (corner.z - walk.top.z)), corner));
  vec3 facet = normalize((corner + walk.view) * walk.stretch);
  if (!first) {
    walk.flux += EdgeFlux(walk.last, corner);
    walk.facet_flux += EdgeFlux(walk.last_facet, facet);
  }
  walk.last = corner;
  walk.last_facet = facet;
}

void WalkRound(INOUT(Walk) walk, Outline o, vec3 mirror) {
  vec2 rise = vec2(o.u.z, o.v.z);
  rise *= 0.98 * inversesqrt(dot(rise, rise) + 1e-30);
  walk.top = o.origin + o.u * rise.x + o.v * rise.y;
  // Twelve sides with the circle's area, one of them facing the mirror direction.
  vec3 normal = cross(o.u, o.v);
  vec3 aim = mirror * abs(dot(o.origin, normal)) - o.origin * abs(dot(mirror, normal));
  vec2 spoke =
      OnCircle(fract(Angle(dot(aim, o.v), dot(aim, o.u)) / (2 * kPi) + 1.0 / 24)) * 1.02333;
  vec3 first = o.origin + o.u * spoke.x + o.v * spoke.y;
  Visit(walk, first, true);
  for (int k = 1; k <= 12; ++k) {
    spoke = spoke * 0.8660254 + vec2(-spoke.y, spoke.x) * 0.5;
    Visit(walk, k == 12 ? first : o.origin + o.u * spoke.x + o.v * spoke.y, false);
  }
}

vec3 Higher(vec3 a, vec3 b) { return Select(a.z > b.z, a, b); }

void WalkPolygon(INOUT(Walk) walk, Outline o, int sides, vec3 mirror) {
  vec3 a = normalize(o.origin);
  vec3 b = normalize(o.origin + o.u);
  vec3 c = normalize(o.origin + o.v + (sides == 4 ? o.u : vec3(0)));
  vec3 d = sides == 4 ? normalize(o.origin + o.v) : a;
  walk.top = Higher(d, Higher(c, Higher(a, b)));
  vec3 first = a;
  Visit(walk, a, true);
  for (int side = 0; side < sides; ++side) {
    vec2 toward = vec2(dot(mirror, a), dot(mirror, b));
    vec2 weights = max(toward - dot(a, b) * vec2(toward.y, toward.x), 1e-9);
    float nearest = clamp(weights.y / (weights.x + weights.y), 0.02, 0.98);
    Visit(walk, mix(a, b, Select(nearest < 0.5, nearest, 0.5 * nearest)), false);
    Visit(walk, mix(a, b, Select(nearest < 0.5, 0.5 + 0.5 * nearest, nearest)), false);
    Visit(walk, b, false);
    a = b;
    b = c;
    c = d;
    d = first;
  }
}

struct Integrals {
  vec3 flux;     // Its z is the irradiance, for a radiance of 1.
  float glossy;  // The single lobe's, for a Fresnel term of 1.
  float vh;      // The cosine to take that term at.
};

// In the frame of n and of x, which is the first axis of `alpha`. v points to the viewer.
RARE Integrals Integrate(int shape, Outline outline, vec3 x, vec3 n, vec3 v, vec2 alpha) {
  Outline o = {InFrame(outline.origin, x, n), InFrame(outline.u, x, n), InFrame(outline.v, x, n)};
  v = normalize(max(InFrame(v, x, n), vec3(-1, -1, 1e-3)));
  Walk walk = {v, vec3(1 / alpha, 1), v, v, v, vec3(0), vec3(0)};
  if (shape <= SHAPE_DISK) {
    WalkRound(walk, o, v * vec3(-1, -1, 1));
  } else {
    WalkPolygon(walk, o, shape == SHAPE_RECT ? 4 : 3, v * vec3(-1, -1, 1));
  }
  vec3 facets = walk.facet_flux * sign(walk.facet_flux.z);
  vec3 seen = vec3(alpha, 1) * v;
  float spread = length(seen);
  float share = max(dot(seen, facets), 0) * 2 / (kPi * (spread + v.z));
  // Shadowing is taken at the mean height of the reflected rays.
  vec3 h = normalize(facets * vec3(alpha, 1) + vec3(0, 0, 1e-15));
  vec3 l = reflect(-v, h);
  float sine2 = min(length(facets) / kPi, 0.99);
  float nl = max(l.z, 0.02) * max(1 / (1 + alpha.x * alpha.y * sine2 / (1 - sine2)), 0.5);
  float unshadowed =
      nl * (v.z + spread) / (nl * spread + v.z * sqrt(mix(0.5 * dot(alpha, alpha), 1, nl * nl)));
  Integrals some = {walk.flux * sign(walk.flux.z), share * unshadowed, Saturate(dot(v, h))};
  Integrals none = {vec3(0), 0, 1};
  return Select(walk.top.z > 0, some, none);
}
