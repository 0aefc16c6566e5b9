#include "renderer/trace/scene_emitters.h"

#include <map>

#include "renderer/core/digest.h"
#include "renderer/rays/mesh_point.h"
#include "renderer/trace/distribution.h"

namespace farlight::trace {
namespace {

using Eigen::Vector3d;

constexpr size_t kSmallMesh = 32;
// A flat emitter is sampled by area from beyond this many times its radius.
constexpr float kNearRadii = 4;

bool Glows(const Surface& surface) {
  return surface.material.unlit == 0 && MaxOf(ToVec3(surface.material.emissive)) > 0;
}

// Of the emissive texture over a triangle. It only steers rays, so it need not be exact.
float Brightness(const Surface& surface, const rays::MeshPoint& middle) {
  const TextureUse& use = surface.material.textures[kEmissive];
  return use.texture ? Luminance(rays::ReadTextureOver(use, middle.Uv(use), 4 * middle.UvArea(use)))
                     : 1;
}

// For each large glowing surface, its triangles by area and brightness. Poses do not change them.
struct GlowingMeshes {
  struct Distribution {
    std::vector<float> ends;
    double total = 0;
  };

  explicit GlowingMeshes(const Contents& contents) : of_surface(contents.surfaces.size()) {
    for (size_t i = 0; i < of_surface.size(); ++i) {
      const Surface& surface = contents.surfaces[i];
      if (!Glows(surface) || surface.mesh->triangles() <= kSmallMesh) continue;
      const TextureUse& use = surface.material.textures[kEmissive];
      const auto [entry, added] =
          shared.try_emplace(Hash(surface.mesh->key, use.texture ? use.texture->key : 0,
                                  use.sampling, surface.material.uv_scale));
      of_surface[i] = &entry->second;
      if (!added) continue;
      std::vector<float> weights(surface.mesh->triangles());
      for (uint32_t triangle = 0; triangle < weights.size(); ++triangle) {
        const rays::MeshPoint middle(surface, triangle, vec2(1.0f / 3));
        const auto corner = [&](int k) { return ToVec3(middle.corner(k).position); };
        weights[triangle] = length(cross(corner(1) - corner(0), corner(2) - corner(0))) / 2 *
                            Brightness(surface, middle);
      }
      entry->second.ends.resize(weights.size() + 1);
      entry->second.total = Accumulate(weights, entry->second.ends.data());
    }
  }

  std::map<uint64_t, Distribution> shared;
  std::vector<const Distribution*> of_surface;
};

const GlowingMeshes::Distribution* TrianglesOf(const rays::RayScene& scene, size_t surface) {
  return scene.contents().glowing_meshes.Get<GlowingMeshes>(scene.contents()).of_surface[surface];
}

Emitter Blank(int32_t shape, vec3 color) {
  return {.shape = shape,
          .color = color,
          .axis = {0, 0, 1},
          .attenuation = {0, 0, 1},
          .cone_edge = {0, 1},
          .flags = kCastsShadows,
          .surface = kNone};
}

void Span(vec3 origin, vec3 edge_u, vec3 edge_v, Emitter& e) {
  const vec3 normal = cross(edge_u, edge_v);
  const float area = length(normal);
  const vec3 middle = (edge_u + edge_v) * (e.shape == kTriangle ? 1.0f / 3 : 0.5f);
  e.origin = origin;
  e.edge_u = edge_u;
  e.edge_v = edge_v;
  if (area > 0) e.axis = normal / area;
  e.centre = origin + middle;
  e.radius = std::max({length(middle), distance(edge_u, middle), distance(edge_v, middle)});
  e.area = area * (e.shape == kTriangle ? 0.5f : e.shape == kDisk ? kPi / 4 : 1);
  e.near = kNearRadii * e.radius;
}

Emitter TriangleOf(const rays::RayScene& scene, Emitter e, uint32_t triangle) {
  const rays::RayScene::Placement& placement = scene.placement(e.surface);
  const auto corner = [&](int k) {
    return ToVec3(scene.surface(e.surface).mesh->Corner(triangle, k).position);
  };
  e.shape = kTriangle;
  e.triangle = static_cast<int32_t>(triangle);
  Span(placement.linear * corner(0) + placement.offset, placement.linear * (corner(1) - corner(0)),
       placement.linear * (corner(2) - corner(0)), e);
  if (placement.mirrored) e.axis = -e.axis;
  return e;
}

}  // namespace

Emitter MakeEmitter(const Light& light, const Eigen::Isometry3d& world_from_light,
                    const Vector3d& origin) {
  Emitter e = Blank(kBall, ToVec3(light.strength()));
  e.centre = ToVec3((world_from_light.translation() - origin).eval());
  e.axis = ToVec3(world_from_light.linear().col(2));
  e.radius = static_cast<float>(light.radius);
  if (!light.cast_shadows) e.flags = 0;
  if (light.flat()) {
    e.shape = light.kind == LightKind::kRect   ? kRectangle
              : light.kind == LightKind::kDisk ? kDisk
                                               : kTriangle;
    const auto& [a, b, c] = light.corners;
    const auto turned = [&](const Vector3d& v) {
      return ToVec3((world_from_light.linear() * v).eval());
    };
    Span(ToVec3((world_from_light * a - origin).eval()), turned(b - a), turned(c - a), e);
  } else if (light.kind == LightKind::kDirectional) {
    e.shape = kSun;
    e.radius = static_cast<float>(std::sin(light.cone_rad));
  } else if (light.kind == LightKind::kSphere) {
    e.color *= kPi * e.radius * e.radius;
  } else {
    e.attenuation = ToVec3(light.attenuation);
    e.edge_u = ToVec3(world_from_light.linear().col(0));
    e.cone_edge = ConeEdgeOf(light);
    e.inverse_range = static_cast<float>(1 / light.range);
  }
  return e;
}

void AddGlowingSurface(const rays::RayScene& scene, uint32_t index, float margin,
                       std::vector<Emitter>& emitters) {
  const Surface& surface = scene.surface(index);
  if (!Glows(surface)) return;
  const Material& material = surface.material;
  const Mesh& mesh = *surface.mesh;
  Emitter whole = Blank(kMesh, ToVec3(material.emissive));
  whole.surface = static_cast<int32_t>(index);
  whole.margin = margin;
  // The inside of a closed mesh is left to bounced rays, which cannot miss it.
  if (material.double_sided != 0 && !mesh.closed) whole.flags |= kTwoSided;
  if (material.textures[kEmissive].texture || material.alpha_mode != AlphaMode::kOpaque)
    whole.flags |= kVaries;
  if (const auto* triangles = TrianglesOf(scene, index)) {
    const glm::mat3& m = scene.placement(index).linear;
    const vec3 half = ToVec3(mesh.bounds.sizes().eval()) / 2.0f;
    whole.centre = m * ToVec3(mesh.bounds.center().eval()) + scene.placement(index).offset;
    whole.radius = length(abs(m[0]) * half.x + abs(m[1]) * half.y + abs(m[2]) * half.z);
    whole.area = static_cast<float>(triangles->total) * std::cbrt(Square(determinant(m)));
    emitters.push_back(whole);
    return;
  }
  for (uint32_t triangle = 0; triangle < mesh.triangles(); ++triangle)
    emitters.emplace_back(TriangleOf(scene, whole, triangle)).color *=
        Brightness(surface, {surface, triangle, vec2(1.0f / 3)});
}

uint32_t PickTriangle(const rays::RayScene& scene, const Emitter& mesh, float& u) {
  const std::vector<float>& ends = TrianglesOf(scene, mesh.surface)->ends;
  const auto after = std::upper_bound(ends.begin() + 1, ends.end() - 1, u);
  u = std::min((u - after[-1]) / (*after - after[-1]), kAlmostOne);
  return after - ends.begin() - 1;
}

Emitter TriangleOfMesh(const rays::RayScene& scene, const Emitter& mesh, uint32_t triangle) {
  const std::vector<float>& ends = TrianglesOf(scene, mesh.surface)->ends;
  Emitter part = TriangleOf(scene, mesh, triangle);
  part.area /= ends[triangle + 1] - ends[triangle];
  part.near = 0;
  return part;
}

}  // namespace farlight::trace
