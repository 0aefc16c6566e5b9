// A bit for each listed light whose range and cone may reach what shows in a tile.
#include "renderer/raster/shaders/gbuffer.glsl"
#include "renderer/raster/shaders/lighting_block.glsl"

layout(binding = UNIT_GBUFFER) uniform usampler2DRect gbuffer;
layout(location = 0) out uvec4 list;

bool Reaches(Light light, vec3 centre, float radius) {
  vec3 offset = centre - light.position.xyz;
  float along = dot(offset, light.axis_z.xyz);
  float aside = length(offset - light.axis_z.xyz * along);
  // Of the angle at which its cone ends.
  float cosine = LISTED_KIND.shape >= SHAPE_DISK ? 0
                 : light.position.w > 0          ? max(-light.axis_z.w / light.position.w, -1)
                                                 : -1;
  bool beyond_cone = aside * cosine - along * sqrt(1 - min(cosine * cosine, 1)) > radius &&
                     along < cosine * length(offset);
  return (length(offset) - radius) * light.attenuation.w < 1 && !beyond_cone;
}

void main() {
  const int kSlices = 3;
  ivec2 corner = ivec2(gl_FragCoord.xy) * TILE_SIDE;
  vec2 depths = vec2(1e30, 0);
  uint tags = 0u;
  for (int i = 0; i < TILE_SIDE * TILE_SIDE; ++i) {
    uvec4 texel = texelFetch(
        gbuffer, min(corner + ivec2(i % TILE_SIDE, i / TILE_SIDE), textureSize(gbuffer) - 1));
    float z = 1 / UnpackInverseDepth(texel);
    if (HasSurface(texel)) depths = vec2(min(depths.x, z), max(depths.y, z));
    tags |= texel.w;
  }
  vec3 ray = RayThrough(corner + TILE_SIDE / 2);
  float spread = length(SURROUNDINGS.ray.xy) * TILE_SIDE / 2;
  float half_slice = (depths.y - depths.x) / (2 * kSlices);
  list = uvec4(0);
  for (int i = 0; i < textureSize(light_table).y; ++i) {
    Light light = ListedLight(i);
    // A flat light's centre stands for all of it.
    float size = LISTED_KIND.shape >= SHAPE_DISK
                     ? length(DETAIL(i, DETAIL_EDGE_U).xyz) + length(DETAIL(i, DETAIL_EDGE_V).xyz)
                     : 0;
    bool reaches = (tags & kBlendedTag) != 0u;
    for (int slice = 0; slice < kSlices; ++slice) {
      float z = depths.x + (2 * slice + 1) * half_slice;
      float radius =
          half_slice * length(DirectionOf(ray)) + spread * (ORTHOGRAPHIC != 0 ? 1 : z + half_slice);
      reaches = reaches ||
                (depths.y > 0 && Reaches(light, PositionAt(ray, z), 1.01 * radius + 0.02 * size));
    }
    if (reaches) list |= uvec4(equal(ivec4(i / 32), ivec4(0, 1, 2, 3))) << i % 32;
  }
}
