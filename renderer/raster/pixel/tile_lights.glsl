// A bit for each listed light whose range and cone may reach what shows in a tile.
#pragma once

#include "renderer/raster/pixel/gbuffer.glsl"
#include "renderer/raster/pixel/lighting_block.glsl"

Mask Reaches(Light light, vec3 centre, float radius) {
  vec3 offset = centre - vec3(light.position);
  float along = dot(offset, vec3(light.axis_z));
  float aside = length(offset - vec3(light.axis_z) * along);
  // Of the angle at which its cone ends.
  float cosine =
      LISTED_KIND.shape >= SHAPE_DISK
          ? 0
          : Select(light.position.w > 0, max(-light.axis_z.w / light.position.w, -1), -1);
  Mask beyond_cone = aside * cosine - along * sqrt(1 - min(cosine * cosine, 1)) > radius &&
                     along < cosine * length(offset);
  return (length(offset) - radius) * light.attenuation.w < 1 && !beyond_cone;
}

void ListTileLights(vec2 tile) {
  const int kSlices = 3;
  vec2 depths = vec2(1e30, 0);
  uint tags = 0u;
  for (int i = 0; i < TILE_SIDE * TILE_SIDE; ++i) {
    uvec4 texel = Fetch(gbuffer, floor(tile) * TILE_SIDE + vec2(i % TILE_SIDE, i / TILE_SIDE));
    float z = 1 / UnpackInverseDepth(texel);
    depths = Select(HasSurface(texel), vec2(min(depths.x, z), max(depths.y, z)), depths);
    tags = tags | texel.w;
  }
  vec3 ray = RayThrough(surroundings.ray, tile * TILE_SIDE);
  float spread = length(vec2(surroundings.ray)) * (TILE_SIDE / 2);
  float half_slice = (depths.y - depths.x) / (2 * kSlices);
  uint list[4] = {0u, 0u, 0u, 0u};
  for (int i = 0; i < LIGHT_COUNT; ++i) {
    // A flat light's centre stands for all of it.
    float size = LISTED_KIND.shape >= SHAPE_DISK ? length(vec3(DETAIL(i, DETAIL_EDGE_U))) +
                                                       length(vec3(DETAIL(i, DETAIL_EDGE_V)))
                                                 : 0;
    Mask reaches = (tags & kBlendedTag) > 0u;
    for (int slice = 0; slice < kSlices; ++slice) {
      float z = depths.x + (2 * slice + 1) * half_slice;
      float radius =
          half_slice * length(DirectionOf(ray)) + spread * (ORTHOGRAPHIC != 0 ? 1 : z + half_slice);
      reaches = reaches || (depths.y > 0 &&
                            Reaches(LightAt(i), PositionAt(ray, z), 1.01 * radius + 0.02 * size));
    }
    list[i / 32] = list[i / 32] | Select(reaches, uint(1u << i % 32), uint(0u));
  }
  uvec4 words = {list[0], list[1], list[2], list[3]};
  Write(words);
}
