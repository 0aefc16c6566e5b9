#include "renderer/raster/shadow_layout.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "renderer/raster/shaders/bindings.h"

namespace farlight::raster {
namespace {

using Eigen::Vector2d;
using Eigen::Vector3d;

constexpr double kLampFar = 1e30;
// Wider spots use a cube.
constexpr double kWidestSpotMap = 60.5 * std::numbers::pi / 180;
// Beyond the cone or the face, for the filter and the offset along the normal.
constexpr double kGuardTexels = 6;
// A cascade moves in steps of its width divided by this.
constexpr double kCascadeSteps = 8;
// Meshes are searched for their nearest point in a level of at most this many triangles.
constexpr uint32_t kSearchedTriangles = 512;

// Sutherland and Hodgman's clipping, for one plane.
void Clip(const Eigen::Vector4d& plane, std::vector<Vector3d>& polygon,
          std::vector<Vector3d>& scratch) {
  scratch.clear();
  for (size_t i = 0; i < polygon.size(); ++i) {
    const Vector3d& a = polygon[i];
    const Vector3d& b = polygon[(i + 1) % polygon.size()];
    const double from = plane.dot(a.homogeneous());
    const double to = plane.dot(b.homogeneous());
    if (from >= 0) scratch.push_back(a);
    if ((from >= 0) != (to >= 0)) scratch.emplace_back(a + (b - a) * (from / (from - to)));
  }
  polygon.swap(scratch);
}

// The bounds of a floor or a room hold the camera, so they say little about how near it is.
double NearestTriangle(const Frustum& view, const Drawable& drawable, double limit) {
  const LodChain<Position>& chain = drawable.surface->mesh->welded;
  const auto lod = std::find_if(chain.lods.begin(), chain.lods.end(), [](const Lod& level) {
    return level.index_count <= 3 * kSearchedTriangles;
  });
  if (lod == chain.lods.end()) return 0;
  const Eigen::AffineCompact3d view_from_mesh = view.view_from_world * drawable.world_from_mesh;
  const auto planes = view.Planes();
  const double error = lod->error * drawable.stretch;
  std::vector<Vector3d> polygon;
  std::vector<Vector3d> scratch;
  for (uint32_t i = lod->first_index; i < lod->first_index + lod->index_count; i += 3) {
    polygon.clear();
    for (const uint32_t index : chain.indices.subspan(i, 3)) {
      polygon.push_back(
          view_from_mesh *
          Eigen::Vector3f(chain.vertices[lod->base_vertex + index].data()).cast<double>());
    }
    if (std::min({polygon[0].z(), polygon[1].z(), polygon[2].z()}) - error >= limit) continue;
    for (const Eigen::Vector4d& plane : planes)
      Clip(plane + Eigen::Vector4d(0, 0, 0, error), polygon, scratch);
    for (const Vector3d& point : polygon) limit = std::min(limit, point.z() - error);
  }
  return limit;
}

// Bounds on the z of all that the view shows.
std::pair<double, double> VisibleDepths(const Frustum& view,
                                        std::span<const Drawable* const> visible) {
  std::vector<std::pair<double, const Drawable*>> fronts;
  double farthest = view.near;
  for (const Drawable* drawable : visible) {
    const auto [front, back] = DepthRange(view, *drawable);
    fronts.emplace_back(front, drawable);
    farthest = std::clamp(back, farthest, view.far);
  }
  constexpr size_t kSearched = 16;
  const size_t count = std::min(fronts.size(), kSearched + 1);
  std::partial_sort(fronts.begin(), fronts.begin() + static_cast<ptrdiff_t>(count), fronts.end());
  double nearest = farthest;
  for (size_t i = 0; i < count && fronts[i].first < nearest; ++i) {
    const auto [front, drawable] = fronts[i];
    const bool search = i < kSearched && front < drawable->radius * 2;
    nearest = search ? std::max(front, NearestTriangle(view, *drawable, nearest)) : front;
  }
  return {std::max(nearest, view.near), farthest};
}

// A square of `side` texels that covers the view up to z = `reach`, whichever way the camera turns.
Frustum Cascade(const Frustum& view, const Eigen::Matrix3d& light_from_world, double reach,
                int side) {
  const double spread = view.window.diagonal().norm() / 2;
  const Vector3d axis = view.window.center().homogeneous();
  const double along = std::min((1 + spread * spread) / 2, 1.0);
  const double radius =
      reach * std::max(along * axis.norm(),
                       std::hypot(1 - along, spread + (1 - along) * axis.head<2>().norm()));
  const double width = 2 * radius / (1 - 1 / kCascadeSteps - 2 * kGuardTexels / side);
  const Vector3d centre =
      light_from_world * (view.view_from_world.inverse() * (axis * along * reach));
  // Depth has room to spare, so it moves in longer steps.
  const Eigen::Array3d step(width / kCascadeSteps, width / kCascadeSteps, 2 * width);
  Frustum map{Eigen::Isometry3d::Identity(),
              {Vector2d::Constant(-width / 2), Vector2d::Constant(width / 2)},
              -CASCADE_DEPTH * width / 2,
              CASCADE_DEPTH * width / 2,
              {side, side},
              false};
  map.view_from_world.linear() = light_from_world;
  map.view_from_world.translation() = -(centre.array() / step).round() * step + 0.0;
  return map;
}

void AddCascades(const Frustum& view, std::pair<double, double> depths, int side,
                 LightLayout& layout) {
  const auto rung = [](double z) {
    return static_cast<int>(std::ceil(std::log(z) / std::log(CASCADE_RATIO)));
  };
  const int last = rung(depths.second);
  const int first = std::max(rung(std::max(depths.first, 4 * view.near)), last - MAX_MAPS + 1);
  layout.shadow = SHADOW_CASCADES;
  layout.first_reach = std::pow(CASCADE_RATIO, std::min(first, last));
  for (int i = std::min(first, last); i <= last; ++i) {
    layout.maps.push_back(Cascade(view, layout.world_from_light.linear().transpose(),
                                  std::pow(CASCADE_RATIO, i), side));
    layout.needed.push_back(true);
  }
}

bool Overlaps(const Frustum& view, double farthest, const Frustum& map) {
  const Eigen::Isometry3d map_from_view = map.view_from_world * view.view_from_world.inverse();
  Eigen::Matrix<double, 4, 5> corners;
  corners.col(4) = map_from_view.translation().homogeneous();
  for (int i = 0; i < 4; ++i) {
    const Vector3d ray =
        view.window.corner(static_cast<Eigen::AlignedBox2d::CornerType>(i)).homogeneous();
    corners.col(i) = (map_from_view * (farthest * ray)).homogeneous();
  }
  const auto planes = map.Planes();
  return std::all_of(planes.begin(), planes.end(), [&](const Eigen::Vector4d& plane) {
    return (plane.transpose() * corners).maxCoeff() >= 0;
  });
}

bool UsesCube(const Light& light) {
  return light.kind == LightKind::kPoint || light.cone_rad > kWidestSpotMap;
}

void AddLampMaps(const Frustum& view, double farthest, int side, LightLayout& layout) {
  const Light& light = layout.light;
  const bool cube = UsesCube(light);
  const double half = (cube ? 1 : std::tan(light.cone_rad * 1.005)) / (1 - 2 * kGuardTexels / side);
  layout.shadow = cube ? SHADOW_CUBE : SHADOW_SPOT;
  for (int face = cube ? 0 : 4; face < (cube ? 6 : 5); ++face) {
    // The same frames as ShadowOfCube in shadows.glsl.
    const int axis = face / 2;
    const double sign = face % 2 == 0 ? 1 : -1;
    Eigen::Isometry3d face_from_light = Eigen::Isometry3d::Identity();
    face_from_light.linear() << sign * Eigen::RowVector3d::Unit((axis + 1) % 3),
        Eigen::RowVector3d::Unit((axis + 2) % 3), sign * Eigen::RowVector3d::Unit(axis);
    layout.maps.push_back({face_from_light * layout.world_from_light.inverse(),
                           {Vector2d::Constant(-half), Vector2d::Constant(half)},
                           LAMP_NEAR,
                           kLampFar,
                           {side, side}});
    // The -z face starts 125.3 degrees from the axis.
    const bool in_cone = light.kind == LightKind::kPoint || face != 5 || light.cone_rad > 2.15;
    layout.needed.push_back(in_cone && Overlaps(view, farthest, layout.maps.back()));
  }
}

// Of the lights that cast shadows.
struct ShadowCounts {
  int directional = 0;
  int lamps = 0;  // Points and spots.
  int lamp_maps = 0;
};

ShadowCounts CountShadows(const Contents& contents) {
  ShadowCounts counts;
  for (const auto& [light, node] : contents.lamps) {
    if (!light.cast_shadows || light.kind == LightKind::kAmbient) continue;
    ++(light.kind == LightKind::kDirectional ? counts.directional : counts.lamps);
    if (light.kind != LightKind::kDirectional) counts.lamp_maps += UsesCube(light) ? 6 : 1;
  }
  return counts;
}

// Maps shrink as they grow many, to keep their memory and time in bounds.
int LampMapSide(int maps) { return maps <= 32 ? 1024 : maps <= 128 ? 512 : 256; }

// About a texel for each pixel at the far end of a cascade.
int CascadeSide(Extent image) {
  const double wanted = 1.6 * std::max(image.width, image.height);
  return 1 << static_cast<int>(std::clamp(std::round(std::log2(wanted)), 8.0, 11.0));
}

}  // namespace

std::vector<LightLayout> LayOutLights(const Snapshot& snapshot, const Frustum& view,
                                      std::span<const Drawable* const> visible,
                                      const QualityLevel& quality) {
  if (snapshot.contents->lamps.empty() && !snapshot.environment) {
    // With no shadow, so that all that the camera sees is lit.
    return {{{.intensity = std::numbers::pi}, view.view_from_world.inverse()}};
  }
  const auto scaled = [&](int side) { return static_cast<int>(side * quality.shadow_scale); };
  const ShadowCounts casters = CountShadows(*snapshot.contents);
  const int lamp_side = scaled(LampMapSide(casters.lamp_maps));
  std::optional<std::pair<double, double>> depths;
  std::vector<LightLayout> layouts;
  for (const auto& [light, node] : snapshot.contents->lamps) {
    if (light.kind == LightKind::kAmbient) continue;
    LightLayout& layout =
        layouts.emplace_back(LightLayout{light, snapshot.nodes[node].world_from_node});
    if (!light.cast_shadows) continue;
    if (!depths) depths = VisibleDepths(view, visible);
    if (light.kind == LightKind::kDirectional) {
      layout.smooth = casters.directional <= quality.smooth_shadows;
      AddCascades(view, *depths, scaled(CascadeSide(view.size)), layout);
    } else {
      layout.smooth = casters.lamps <= quality.smooth_shadows;
      AddLampMaps(view, depths->second, lamp_side, layout);
    }
  }
  std::stable_sort(layouts.begin(), layouts.end(), [](const LightLayout& a, const LightLayout& b) {
    return std::pair(a.light.kind, a.shadow) < std::pair(b.light.kind, b.shadow);
  });
  return layouts;
}

}  // namespace farlight::raster
