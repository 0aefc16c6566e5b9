#include "renderer/import/ground.h"

#include "renderer/core/digest.h"
#include "renderer/core/recent_cache.h"
#include "renderer/import/prepare_mesh.h"
#include "renderer/shading/directions.h"

namespace farlight {
namespace {

using shading::vec3;

constexpr uint32_t kColumns = 96;
constexpr uint32_t kDomeRows = 32;
// Under z = 0, in heights, so that a floor of the scene's own hides it.
constexpr float kSunk = 1e-3f;

// For a height of 1.
std::shared_ptr<const Mesh> Bowl(float radius) {
  const auto row_at = [](float reach) { return 1 - std::atan(reach) / shading::kPi; };
  std::vector<float> rows(kDomeRows);
  for (uint32_t i = 0; i < kDomeRows; ++i)
    rows[i] = row_at(radius) * static_cast<float>(i) / kDomeRows;
  for (float reach = radius; reach > 0; reach -= std::max(0.07f * reach, 0.06f))
    rows.push_back(row_at(reach));
  rows.push_back(1);
  MeshData mesh{.has_normals = true};
  for (const float v : rows) {
    for (uint32_t column = 0; column <= kColumns; ++column) {
      const float u = static_cast<float>(column) / kColumns;
      const vec3 d = shading::DirectionFromLatLong({column < kColumns ? u : 0, v});
      const float to_dome = std::sqrt(d.z * d.z + radius * radius) - d.z;
      const vec3 p = d * (d.z < 0 ? std::min(to_dome, -1 / d.z) : to_dome);
      const auto last = static_cast<uint32_t>(mesh.vertices.size());
      mesh.vertices.push_back(
          {.position = {p.x, p.y, p.z + 1 - kSunk}, .normal = {-d.x, -d.y, -d.z}, .uv0 = {u, v}});
      if (column == 0 || v == 0) continue;
      const uint32_t above = last - kColumns - 1;
      mesh.indices.insert(mesh.indices.end(), {above - 1, last - 1, last, above - 1, last, above});
    }
  }
  return PrepareDeformedMesh(std::move(mesh));
}

// Without its small levels, which a device would choose where the columns meet, underfoot.
std::shared_ptr<const Texture> PaintOf(const Environment& environment) {
  const Texture& sky = *environment.map->sky;
  if (environment.ground) {
    const auto& old = environment.ground->material.textures[kBaseColor].texture;
    if (old->texels.data() == sky.texels.data()) return old;
  }
  size_t count = sky.size.area();
  for (int level = 1; MipExtent(sky.size, level).width >= 1024; ++level)
    count += MipExtent(sky.size, level).area();
  return std::make_shared<Texture>(
      Texture{Hash(sky.key), sky.size, sky.format, sky.texels.first(count), sky.storage});
}

}  // namespace

std::shared_ptr<const Part> MakeGround(const Environment& environment) {
  static RecentCache<std::shared_ptr<const Mesh>> bowls(4);
  const auto radius = static_cast<float>(environment.ground_radius / environment.ground_height);
  auto part =
      std::make_shared<Part>(Part{*bowls.Get(Hash(radius), 1, [&] { return Bowl(radius); })});
  part->model_from_mesh = Eigen::AngleAxisd(environment.rotation_rad, Eigen::Vector3d::UnitZ()) *
                          Eigen::Scaling(environment.ground_height);
  Material& material = part->material;
  material.base_color.fill(static_cast<float>(environment.intensity) * environment.map->sky_scale);
  material.textures[kBaseColor] = {PaintOf(environment), {.wrap_v = Wrap::kClamp}};
  material.unlit = 1;
  material.double_sided = 0;
  return part;
}

}  // namespace farlight
