// What lies behind glass, as seen through it. A ray bends at the front face and at the back one
// (Wyman 2005), and is then followed to the G-buffer. Each search meets the ray with the tangent
// plane of what shows at its last guess, which is Newton's method.
#include "renderer/raster/pixel/environment.glsl"
#include "renderer/raster/pixel/screen.glsl"
#include "renderer/raster/shaders/material.glsl"
#include "renderer/shading/color.h"

layout(binding = UNIT_EXITS) uniform sampler2DRect exits;
layout(binding = UNIT_BEHIND) uniform sampler2D behind;
layout(location = 0) out vec4 radiance;

// As exit.frag has it, for the opaque surface at a pixel of the screen; its depth is kFar if there
// is none.
vec4 PlaneAt(vec2 pixel, out float z) {
  uvec4 texel = Fetch(screen_gbuffer, pixel);
  z = DepthOf(texel);
  vec3 normal = -UnpackNormal(texel);
  return vec4(normal, dot(normal, ScreenPoint(OnScreen(pixel), z)));
}

float Meet(vec3 p, vec3 direction, vec4 plane, float otherwise) {
  float along = dot(plane.xyz, direction);
  float distance = (plane.w - dot(plane.xyz, p)) / along;
  return along > 0.005 && distance > 0 ? distance : otherwise;
}

// How far a ray goes until it meets something opaque, in steps that double from about `first`.
float Follow(vec3 p, vec3 direction, float first) {
  float z;
  float nearest = kFar;
  for (int i = 7; i >= 0; --i) {
    float reach = first * (1 << i);
    vec4 plane = PlaneAt(PixelOf(screen.ray, p + direction * reach), z);
    float hit = Meet(p, direction, plane, kFar);
    if (z < kFar && hit <= reach && (i == 0 || hit > reach / 3)) nearest = hit;
  }
  vec4 plane = PlaneAt(PixelOf(screen.ray, p + direction * nearest), z);
  return z == kFar ? nearest : clamp(Meet(p, direction, plane, nearest), nearest / 2, nearest);
}

// `radius` is in pixels.
vec4 Behind(vec2 pixel, float radius) {
#if FROSTED
  float level = log2(max(radius, 1));
  vec4 sum = vec4(0);
  for (int i = 0; i < 6; ++i) {
    vec2 step = vec2(cos(i * kPi / 3), sin(i * kPi / 3)) * (0.8 * radius);
    sum += textureLod(behind, (pixel + step) / screen.size.xy, level);
  }
  return sum / 6;
#else
  return textureLod(behind, pixel / screen.size.xy, 0);
#endif
}

void main() {
  vec4 color = BaseColor();
  Fragment fragment = ReadMaterial(color.rgb);
  vec3 ray = RayThrough(surroundings.ray, gl_FragCoord.xy);
  vec3 p = PositionAt(ray, 1 / InverseDepth());
  vec3 direction = normalize(DirectionOf(ray));
  float z = DepthOf(texelFetch(gbuffer, ivec2(gl_FragCoord.xy)));
  if (Absent(color.a) || z < p.z) discard;
  float away = z == kFar ? kFar : (z - p.z) / direction.z;
  float spread = 2 * Square(fragment.material.roughness);
  vec3 left = vec3(1);
#if SOLID
  vec4 exit = texelFetch(exits, ivec2(gl_FragCoord.xy));
  float straight = Meet(p, direction, exit, 0);
  vec3 inside =
      refract(direction, faceforward(fragment.normal, direction, fragment.normal), 1 / factors.ior);
  float path = straight;
  for (int i = 0; i < 3; ++i) {
    path = min(Meet(p, inside, exit, path), 8 * straight);
    vec4 next = texelFetch(exits, ivec2(clamp(PixelOf(surroundings.ray, p + inside * path), vec2(0),
                                              textureSize(exits) - 1)));
    if (dot(next.xyz, inside) > 0.05) exit = next;
  }
  if (away < straight) {
    // Something opaque lies in the glass, or under it.
    direction = inside;
    path = away = min(Follow(p, direction, away / 2), path);
  } else {
    p += inside * path;
    // What cannot leave grazes the face.
    vec3 along = (inside - exit.xyz * dot(exit.xyz, inside)) * factors.ior;
    direction = normalize(along + exit.xyz * sqrt(max(1 - dot(along, along), 0)));
    away = Follow(p, direction, max(min(away / 4, straight / 2), away < kFar ? away / 32 : 0));
  }
  left = exp(-factors.absorption * path);
  spread *= 0.7 * (factors.ior - 1);
#endif
  vec3 end = p + direction * away;
  vec2 pixel = PixelOf(screen.ray, end);
  PlaneAt(pixel, z);
  vec2 overshoot = abs(pixel - OnScreen(pixel)) / screen.size.xy;
  float outside = away == kFar ? Saturate(8 * max(overshoot.x, overshoot.y)) : 0;
  // What stands in front of the glass hides the place, and is not behind it.
  if (z < 1 / InverseDepth()) pixel = PixelOf(screen.ray, PositionAt(ray, 1));
  float radius = spread * away / (ORTHOGRAPHIC != 0 ? 1 : length(end)) / screen.ray.x;
  vec4 sky = ENVIRONMENT_MAP != 0
                 ? vec4(MapToward(direction, sqrt(min(spread / 2, 1))), 1) * surroundings.sky.a
                 : surroundings.sky;
  vec4 seen = mix(Behind(pixel, min(radius, screen.size.y / 4)), sky, outside);
  radiance = vec4(seen.rgb * left, 1 - (1 - seen.a) * Luminance(left));
}
