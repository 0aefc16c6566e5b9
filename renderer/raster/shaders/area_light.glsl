// Integrals over the outline of a light, by Lambert's formula for a polygon. The same formula gives
// the share of GGX's visible normals that mirror the light, since stretching makes those a
// hemisphere. So no fitted table is needed. The outline's edges are curves among the normals, and
// it gets a corner nearest to the mirror direction, where that matters.
#include "renderer/raster/shaders/lighting_block.glsl"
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

void Visit(inout Walk walk, vec3 corner, bool first) {
  // What lies under the horizon slides up to it, inside the outline.
  if (corner.z < 0) corner = mix(corner, walk.top, corner.z / (corner.z - walk.top.z));
  corner = normalize(corner);
  vec3 facet = normalize((corner + walk.view) * walk.stretch);
  if (!first) {
    walk.flux += EdgeFlux(walk.last, corner);
    walk.facet_flux += EdgeFlux(walk.last_facet, facet);
  }
  walk.last = corner;
  walk.last_facet = facet;
}

void WalkRound(inout Walk walk, Outline o, vec3 mirror) {
  vec2 rise = vec2(o.u.z, o.v.z);
  rise *= 0.98 * inversesqrt(dot(rise, rise) + 1e-30);
  walk.top = o.origin + o.u * rise.x + o.v * rise.y;
  // Twelve sides with the circle's area, one of them facing the mirror direction.
  vec3 normal = cross(o.u, o.v);
  vec3 aim = mirror * abs(dot(o.origin, normal)) - o.origin * abs(dot(mirror, normal));
  float start = Angle(dot(aim, o.v), dot(aim, o.u)) + kPi / 12;
  vec2 spoke = vec2(cos(start), sin(start)) * 1.02333;
  vec3 first = o.origin + o.u * spoke.x + o.v * spoke.y;
  Visit(walk, first, true);
  for (int k = 1; k <= 12; ++k) {
    spoke = mat2(0.8660254, 0.5, -0.5, 0.8660254) * spoke;
    Visit(walk, k == 12 ? first : o.origin + o.u * spoke.x + o.v * spoke.y, false);
  }
}

void WalkPolygon(inout Walk walk, Outline o, int sides, vec3 mirror) {
  vec3 a = normalize(o.origin);
  vec3 b = normalize(o.origin + o.u);
  vec3 c = normalize(o.origin + o.v + (sides == 4 ? o.u : vec3(0)));
  vec3 d = sides == 4 ? normalize(o.origin + o.v) : a;
  walk.top = a.z > b.z ? a : b;
  if (c.z > walk.top.z) walk.top = c;
  if (d.z > walk.top.z) walk.top = d;
  vec3 first = a;
  Visit(walk, a, true);
  for (int side = 0; side < sides; ++side) {
    vec2 toward = vec2(dot(mirror, a), dot(mirror, b));
    vec2 weights = max(toward - dot(a, b) * toward.yx, 1e-9);
    float nearest = clamp(weights.y / (weights.x + weights.y), 0.02, 0.98);
    Visit(walk, mix(a, b, nearest < 0.5 ? nearest : nearest / 2), false);
    Visit(walk, mix(a, b, nearest < 0.5 ? (1 + nearest) / 2 : nearest), false);
    Visit(walk, b, false);
    a = b;
    b = c;
    c = d;
    d = first;
  }
}

struct Gathered {
  vec3 flux;     // Its z is the irradiance, for a radiance of 1.
  float glossy;  // The single lobe's integral, for a Fresnel term of 1.
  float vh;      // The cosine to take that term at.
};

// `frame` has the axes of `alpha` and the normal as its columns. v points to the viewer.
Gathered Gather(int shape, Outline o, mat3 frame, vec3 v, vec2 alpha) {
  o = Outline(o.origin * frame, o.u * frame, o.v * frame);
  v = normalize(max(v * frame, vec3(-1, -1, 1e-3)));
  Walk walk = Walk(v, vec3(1 / alpha, 1), v, v, v, vec3(0), vec3(0));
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
      nl * (v.z + spread) / (nl * spread + v.z * sqrt(mix(dot(alpha, alpha) / 2, 1, nl * nl)));
  return walk.top.z > 0
             ? Gathered(walk.flux * sign(walk.flux.z), share * unshadowed, Saturate(dot(v, h)))
             : Gathered(vec3(0), 0, 1);
}

mat3 FrameAbout(vec3 n) {
  vec3 x = normalize(cross(n, abs(n.x) < 0.7 ? vec3(1, 0, 0) : vec3(0, 1, 0)));
  return mat3(x, cross(n, x), n);
}
