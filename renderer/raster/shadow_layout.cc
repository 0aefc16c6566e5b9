#include "renderer/raster/shadow_layout.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

#include "renderer/raster/light_ranking.h"
#include "renderer/raster/shaders/bindings.h"
#include "renderer/raster/visible_depths.h"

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

// In the camera's frame.
struct Ball {
  Vector3d centre;
  double radius;
};

// Holds all that a camera with perspective sees up to a depth of 1.
Ball UnitBall(const Sight& sight) {
  if (sight.least_cosine) {
    const double cosine = std::max(*sight.least_cosine, 0.0);
    if (2 * cosine * cosine > 1) return {{0, 0, 0.5 / cosine}, 0.5 / cosine};
    return {{0, 0, cosine}, std::sqrt(1 - cosine * cosine)};
  }
  const double spread = sight.whole.window.diagonal().norm() / 2;
  const Vector3d axis = sight.whole.window.center().homogeneous();
  const double along = std::min((1 + spread * spread) / 2, 1.0);
  return {axis * along,
          std::max(along * axis.norm(),
                   std::hypot(1 - along, spread + (1 - along) * axis.head<2>().norm()))};
}

// A square of `side` texels that covers a ball, whichever way the camera turns.
Frustum Cascade(const Frustum& view, const Eigen::Matrix3d& light_from_world, const Ball& ball,
                int side) {
  const double width = 2 * ball.radius / (1 - 1 / kCascadeSteps - 2 * kGuardTexels / side);
  const Vector3d centre = light_from_world * (view.view_from_world.inverse() * ball.centre);
  // Depth has room to spare, so it moves in longer steps.
  const Eigen::Array3d step(width / kCascadeSteps, width / kCascadeSteps, 2 * width);
  Frustum map{Eigen::Isometry3d::Identity(),
              {Vector2d::Constant(-width / 2), Vector2d::Constant(width / 2)},
              (2 - CASCADE_DEPTH) * width,
              2 * width,
              {side, side},
              false,
              true};
  map.view_from_world.linear() = light_from_world;
  map.view_from_world.translation() = -(centre.array() / step).round() * step + 0.0;
  return map;
}

int RungOf(double z) { return static_cast<int>(std::ceil(std::log(z) / std::log(CASCADE_RATIO))); }

// Pixels are all of one size without perspective, so one ball serves. It grows in steps, so that
// its map does not swim.
Ball WholeBall(const Frustum& view, std::pair<double, double> depths) {
  const double diameter = std::hypot(view.window.diagonal().norm(), depths.second - depths.first);
  return {{view.window.center().x(), view.window.center().y(),
           std::midpoint(depths.first, depths.second)},
          std::exp2(std::ceil(3 * std::log2(diameter / 2)) / 3)};
}

void AddCascades(const Sight& sight, std::pair<double, double> depths, int side,
                 LightLayout& layout) {
  const Frustum& view = sight.whole;
  const auto add = [&](const Ball& ball) {
    layout.maps.push_back(Cascade(view, layout.world_from_light.linear().transpose(), ball, side));
    layout.needed.push_back(true);
  };
  layout.shadow = SHADOW_CASCADES;
  if (!view.perspective) {
    layout.first_reach = 2 * view.far;
    return add(WholeBall(view, depths));
  }
  const int last = RungOf(depths.second);
  const double overlap = sight.least_cosine ? 1 : std::pow(CASCADE_RATIO, CASCADE_OVERLAP);
  const double nearest = std::max(depths.first / overlap, 4 * view.near);
  const int first = std::max(RungOf(nearest), last - MAX_MAPS + 1);
  layout.first_reach = std::pow(CASCADE_RATIO, std::min(first, last));
  const Ball unit = UnitBall(sight);
  for (int i = std::min(first, last); i <= last; ++i) {
    const double reach = std::pow(CASCADE_RATIO, i);
    add({unit.centre * reach, unit.radius * reach});
  }
}

bool Overlaps(const Frustum& view, double farthest, const Frustum& map) {
  const Eigen::Isometry3d map_from_view = map.view_from_world * view.view_from_world.inverse();
  Eigen::Matrix<double, 4, 8> corners;
  for (int i = 0; i < 8; ++i) {
    const Vector2d at = view.window.corner(static_cast<Eigen::AlignedBox2d::CornerType>(i % 4));
    const double z = i < 4 ? 0 : farthest;
    const double scale = view.perspective ? z : 1;
    corners.col(i) = (map_from_view * Vector3d(at.x() * scale, at.y() * scale, z)).homogeneous();
  }
  const auto planes = map.Planes();
  return std::all_of(planes.begin(), planes.end(), [&](const Eigen::Vector4d& plane) {
    return (plane.transpose() * corners).maxCoeff() >= 0;
  });
}

// Bounds on z or, for a curved lens, on distance.
std::pair<double, double> DepthsOf(const Sight& sight, std::span<const Drawable> drawables) {
  std::pair<double, double> depths{sight.whole.far, 0};
  for (const Frustum& face : sight.faces) {
    const auto [nearest, farthest] = VisibleDepths(face, drawables);
    if (farthest > face.near) depths.first = std::min(depths.first, nearest);
    depths.second = std::max(depths.second, farthest * (sight.least_cosine ? face.Obliquity() : 1));
  }
  return {std::min(depths.first, depths.second), depths.second};
}

bool UsesCube(const Light& light) {
  return light.kind == LightKind::kPoint || light.cone_rad > kWidestSpotMap;
}

// The same frames as InFace in shadow_maps.glsl.
Eigen::Isometry3d FaceFromWorld(const LightLayout& layout, int face) {
  const int axis = face / 2;
  const double sign = face % 2 == 0 ? 1 : -1;
  Eigen::Isometry3d face_from_light = Eigen::Isometry3d::Identity();
  face_from_light.linear() << sign * Eigen::RowVector3d::Unit((axis + 1) % 3),
      Eigen::RowVector3d::Unit((axis + 2) % 3), sign * Eigen::RowVector3d::Unit(axis);
  return face_from_light * layout.world_from_light.inverse();
}

// Adds a map that covers a ball, and moves in steps. Returns false if it would gain little.
bool AddFocusMap(const Frustum& view, const Ball& ball, LightLayout& layout) {
  const Eigen::Isometry3d face_from_world = FaceFromWorld(layout, layout.focus_face);
  const Vector3d q = face_from_world * (view.view_from_world.inverse() * ball.centre);
  if (q.z() < 2 * ball.radius) return false;
  const int side = layout.side();
  const double least = 2 * ball.radius * q.norm() / (q.z() * (q.z() - ball.radius)) /
                       (1 - 1 / kCascadeSteps - 2 * kGuardTexels / side);
  const double width = std::exp2(std::ceil(2 * std::log2(least)) / 2);
  if (2 * width > layout.maps.front().window.sizes().x()) return false;
  const Vector2d middle =
      (q.hnormalized() * kCascadeSteps / width).array().round() * (width / kCascadeSteps) + 0.0;
  layout.maps.push_back({face_from_world,
                         {middle.array() - width / 2, middle.array() + width / 2},
                         LAMP_NEAR,
                         kLampFar,
                         {side, side}});
  layout.needed.push_back(true);
  ++layout.focus_maps;
  return true;
}

// Where the view is close to things and the lamp is not, its own maps would show their texels.
void AddFocusMaps(const Sight& sight, std::pair<double, double> depths, double coarsest_px,
                  LightLayout& layout) {
  const Frustum& view = sight.whole;
  const double nearest = std::max(depths.first, 4 * view.near);
  const Ball unit = view.perspective ? UnitBall(sight) : WholeBall(view, depths);
  const Vector3d seen =
      layout.world_from_light.inverse() *
      (view.view_from_world.inverse() * (unit.centre * (view.perspective ? nearest : 1)));
  Eigen::Index axis = 0;
  const double texel = seen.cwiseAbs().maxCoeff(&axis) / layout.maps.front().Resolution();
  layout.focus_face = static_cast<int>(2 * axis) + (seen[axis] < 0 ? 1 : 0);
  const double coarse_within = texel * view.Resolution() / coarsest_px;
  if (!view.perspective) {
    layout.first_reach = 2 * view.far;
    if (coarse_within > 1) AddFocusMap(view, unit, layout);
    return;
  }
  if (nearest > coarse_within) return;
  const int last = RungOf(std::min(coarse_within, depths.second));
  const int first = std::clamp(RungOf(nearest), last - (MAX_MAPS - FIRST_FOCUS) + 1, last);
  layout.first_reach = std::pow(CASCADE_RATIO, first);
  for (int i = first; i <= last; ++i) {
    const double reach = std::pow(CASCADE_RATIO, i);
    if (!AddFocusMap(view, {unit.centre * reach, unit.radius * reach}, layout)) return;
  }
}

void AddLampMaps(const Sight& sight, double farthest, int side, LightLayout& layout) {
  const Light& light = layout.light;
  const bool cube = UsesCube(light);
  const double half = (cube ? 1 : std::tan(light.cone_rad * 1.005)) / (1 - 2 * kGuardTexels / side);
  layout.shadow = cube ? SHADOW_CUBE : SHADOW_SPOT;
  for (int face = cube ? 0 : 4; face < (cube ? 6 : 5); ++face) {
    layout.maps.push_back({FaceFromWorld(layout, face),
                           {Vector2d::Constant(-half), Vector2d::Constant(half)},
                           LAMP_NEAR,
                           kLampFar,
                           {side, side}});
    // The -z face starts 125.3 degrees from the axis.
    const bool in_cone = light.kind == LightKind::kPoint || face != 5 || light.cone_rad > 2.15;
    layout.needed.push_back(
        layout.soft ||
        (in_cone && std::any_of(sight.faces.begin(), sight.faces.end(), [&](const Frustum& view) {
           return Overlaps(view, farthest, layout.maps.back());
         })));
  }
}

// Of the lights that cast shadows.
struct ShadowCounts {
  int directional = 0;
  int lamps = 0;                   // Points and spots.
  std::array<int, 2> lamp_maps{};  // Of those that are not listed, and of those that are.
};

ShadowCounts CountShadows(std::span<const LightLayout> layouts) {
  ShadowCounts counts;
  for (const LightLayout& layout : layouts) {
    const Light& light = layout.light;
    if (!light.cast_shadows || layout.in_map) continue;
    ++(light.kind == LightKind::kDirectional ? counts.directional : counts.lamps);
    if (light.kind != LightKind::kDirectional)
      counts.lamp_maps[layout.listed] += UsesCube(light) ? 6 : 1;
  }
  return counts;
}

// Maps shrink as they grow many, to keep their memory and time in bounds.
int LampMapSide(int maps, bool listed) {
  if (listed) return maps <= 64 ? 512 : maps <= 256 ? 256 : 128;
  return maps <= 32 ? 1024 : 512;
}

// About a texel for each pixel at the far end of a cascade.
int CascadeSide(Extent image) {
  const double wanted = 1.6 * std::max(image.width, image.height);
  return 1 << static_cast<int>(std::clamp(std::round(std::log2(wanted)), 8.0, 11.0));
}

}  // namespace

std::vector<LightLayout> LayOutLights(const Snapshot& snapshot, const Sight& sight,
                                      std::span<const Drawable> drawables,
                                      const QualityLevel& quality) {
  const Frustum& view = sight.whole;
  if (snapshot.needs_headlamp()) return {{{Headlamp(), view.view_from_world.inverse()}}};
  std::optional<std::pair<double, double>> found;
  const auto depths = [&] { return found ? *found : found.emplace(DepthsOf(sight, drawables)); };
  std::vector<LightLayout> layouts;
  for (const PlacedLight& placed : AsPointLights(snapshot, quality.penumbrae)) {
    if (MayReach(placed, sight)) layouts.push_back({placed});
  }
  if (std::ranges::count(layouts, false, &LightLayout::in_map) > int64_t{kFewLights})
    ListFainterLamps(sight, depths(), layouts);
  const ShadowCounts casters = CountShadows(layouts);
  for (LightLayout& layout : layouts) {
    const Light& light = layout.light;
    if (!light.cast_shadows) continue;
    const auto chosen = [&](int side) {
      return light.shadow_map_size > 0 ? light.shadow_map_size
                                       : static_cast<int>(side * quality.shadow_scale);
    };
    layout.soft = quality.penumbrae && !layout.listed && (light.flat() || (light.radius > 0));
    if (light.kind == LightKind::kDirectional) {
      layout.smooth = casters.directional <= quality.smooth_shadows;
      AddCascades(sight, depths(), chosen(CascadeSide(view.size)), layout);
      continue;
    }
    layout.smooth = !layout.listed && casters.lamps <= quality.smooth_shadows;
    AddLampMaps(sight, depths().second,
                chosen(LampMapSide(casters.lamp_maps[layout.listed], layout.listed)), layout);
    if (!layout.listed)
      AddFocusMaps(sight, depths(), quality.coarsest_texel / quality.supersampling, layout);
  }
  return layouts;
}

}  // namespace farlight::raster
