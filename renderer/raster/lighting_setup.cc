#include "renderer/raster/lighting_setup.h"

#include <numbers>

#include "renderer/shading/prefiltered.h"

namespace farlight::raster {
namespace {

using Eigen::Vector3d;
using Eigen::Vector4f;

// lighting_block.glsl says what each field holds.
struct LightBlock {
  Vector4f position;
  Vector4f axis_x;
  Vector4f axis_z;
  Vector4f color;
  Vector4f attenuation;
};

using Details = std::array<Vector4f, DETAILS>;

struct Surroundings {
  Vector4f ray;
  std::array<Vector4f, 3> environment;
  Vector4f ambient;
  Vector4f sky;
};

struct TableRow {
  Details details;
  LightBlock light;
};

Vector4f Pack(const Vector3d& xyz, double w) {
  return Eigen::Vector4d(xyz.x(), xyz.y(), xyz.z(), w).cast<float>();
}

std::array<Vector4f, 3> PackRows(const Eigen::Matrix3d& rows, const Vector3d& w) {
  return {Pack(rows.row(0), w[0]), Pack(rows.row(1), w[1]), Pack(rows.row(2), w[2])};
}

Details PackDetails(const LightLayout& layout, const std::vector<int>& layers,
                    const Frustum& frustum, int profile) {
  const Vector3d camera = frustum.view_from_world.inverse().translation();
  Details packed;
  packed.fill(Vector4f::Zero());
  const size_t own = layout.maps.size() - layout.focus_maps;
  for (size_t i = 0; i < layout.maps.size(); ++i) {
    const Frustum& map = layout.maps[i];
    Vector3d place(map.window.center().x(), map.window.center().y(), map.Resolution());
    if (!map.perspective) {
      place = map.view_from_world * camera;
      place.head<2>() *= map.Resolution();
      place.z() = (map.far - place.z()) / (map.far - map.near);
    }
    packed.at(i < own ? i : FIRST_FOCUS + i - own) = Pack(place, layers[i]);
  }
  const Light& light = layout.light;
  packed[DETAIL_EDGE_U].w() = static_cast<float>(light.radius);
  packed[DETAIL_EDGE_V].w() = static_cast<float>(profile);
  if (light.flat()) {
    const auto& [a, b, c] = layout.corners;
    packed[DETAIL_ORIGIN] = Pack(frustum.view_from_world * a, 1 / ShownArea(light));
    packed[DETAIL_EDGE_U] = Pack(frustum.view_from_world.linear() * (b - a), 0);
    packed[DETAIL_EDGE_V] = Pack(frustum.view_from_world.linear() * (c - a), 0);
  }
  if (layout.focus_maps > 0)
    packed[DETAIL_FOCUS] =
        Pack(Vector3d(1 / layout.first_reach, layout.focus_maps, layout.focus_face), 0);
  for (int term = 0; term < 3; ++term) packed[DETAIL_PHONG + term] = Pack(light.phong[term], 0);
  return packed;
}

// But for whether it is tinted.
Kind KindOf(const LightLayout& layout) {
  const Light& light = layout.light;
  const int shape = light.kind == LightKind::kRect       ? SHAPE_RECT
                    : light.kind == LightKind::kDisk     ? SHAPE_DISK
                    : light.kind == LightKind::kTriangle ? SHAPE_TRIANGLE
                    : light.radius > 0                   ? SHAPE_BALL
                                                         : SHAPE_NONE;
  return {shape, layout.shadow,
          (light.kind == LightKind::kDirectional ? LIGHT_DIRECTIONAL : 0) |
              (std::isfinite(light.range) ? LIGHT_RANGED : 0) |
              (light.profile ? LIGHT_PROFILED : 0) | (layout.smooth ? LIGHT_SMOOTH : 0) |
              (layout.soft ? LIGHT_SOFT : 0) | (layout.focus_maps > 0 ? LIGHT_FOCUSED : 0)};
}

// A pass reads lamps' maps of one size, and cascades of one.
bool Fits(std::span<const LightLayout> group, const LightLayout& light) {
  if (light.in_map != group.front().in_map) return false;
  if (light.listed || group.front().listed)
    return light.listed == group.front().listed && group.size() < MAX_LISTED_LIGHTS &&
           KindOf(light) == KindOf(group.front());
  return group.size() < MAX_LIGHTS &&
         std::ranges::none_of(
             group,
             [&](const LightLayout& other) {
               return other.side() > 0 && light.side() > 0 && other.side() != light.side() &&
                      (other.shadow == SHADOW_CASCADES) == (light.shadow == SHADOW_CASCADES);
             });
}

LightBlock PackLight(const LightLayout& layout, const std::vector<int>& layers,
                     const Frustum& frustum) {
  const Light& light = layout.light;
  const Eigen::Isometry3d view_from_light = frustum.view_from_world * layout.world_from_light;
  const shading::vec2 edge = ConeEdgeOf(light);
  const Frustum* map = layout.maps.empty() ? nullptr : &layout.maps.front();
  const bool cascades = layout.shadow == SHADOW_CASCADES;
  return {Pack(view_from_light.translation(), edge.x),
          Pack(view_from_light.linear().col(0), map != nullptr ? map->Resolution() : 0),
          Pack(view_from_light.linear().col(2), edge.y),
          Pack(light.strength(), map != nullptr ? layers.front() : 0),
          Pack(cascades ? Vector3d(1 / layout.first_reach, layout.maps.front().size.width, 0)
                        : light.attenuation,
               1 / light.range)};
}

Input SkyInput(AssetCache& assets, const std::shared_ptr<const Texture>& sky,
               double pixels_per_radian) {
  const double texels_per_pixel = sky->size.height / std::numbers::pi / pixels_per_radian;
  const auto level = static_cast<int>(
      std::clamp(std::floor(std::log2(texels_per_pixel)), 0.0, MipCount(sky->size) - 1.0));
  return {UNIT_SKY,
          [&assets, &sky, level] {
            const GLuint texture = assets.TextureOf(sky);
            glTextureParameteri(texture, GL_TEXTURE_WRAP_S, GL_REPEAT);
            glTextureParameteri(texture, GL_TEXTURE_BASE_LEVEL, level);
            return texture;
          },
          [&sky, level] {
            const uint32_t* texels = sky->texels.data();
            for (int i = 0; i < level; ++i) texels += MipExtent(sky->size, i).area();
            return Texels{texels, MipExtent(sky->size, level)};
          }};
}

Input PrefilteredInput(AssetCache& assets, const std::shared_ptr<const EnvironmentMap>& map) {
  return {UNIT_PREFILTERED, [&assets, &map] { return assets.Prefiltered(map); },
          [&map] {
            return Texels{map->prefiltered.data(),
                          {static_cast<int>(shading::kPrefilteredWidth),
                           static_cast<int>(shading::kPrefilteredHeight)}};
          }};
}

// Sets all but the lights.
void SetUpSurroundings(AssetCache& assets, const LightingInputs& inputs, Surroundings& block,
                       Lighting& lighting) {
  for (const auto& [light, node] : inputs.snapshot.contents->lamps) {
    if (light.kind == LightKind::kAmbient) block.ambient += Pack(light.strength(), 0);
  }
  if (!inputs.snapshot.environment) return;
  const Environment& environment = *inputs.snapshot.environment;
  const Vector3d tint = environment.color * environment.intensity;
  if (environment.skybox)
    block.sky = Pack(tint * (environment.map ? environment.map->sky_scale : 1), 1);
  if (!environment.map) {
    block.ambient += Pack(tint, 0);
    return;
  }
  block.environment = PackRows(Eigen::AngleAxisd(-environment.rotation_rad, Vector3d::UnitZ()) *
                                   inputs.frustum.view_from_world.linear().transpose(),
                               environment.constellation ? Vector3d::Zero() : tint);
  lighting.inputs.images.push_back(PrefilteredInput(assets, environment.map));
  lighting.inputs.switches.ENVIRONMENT_MAP = 1;
  if (!environment.skybox) return;
  lighting.sky = {SkyInput(assets, environment.map->sky, inputs.pixels_per_radian)};
  lighting.inputs.switches.SKY_MAP = 1;
}

}  // namespace

std::vector<std::span<const LightLayout>> GroupLights(std::span<LightLayout> lights) {
  std::ranges::stable_sort(lights, {}, [](const LightLayout& layout) {
    const auto [shape, shadow, traits] = KindOf(layout);
    return std::tuple(layout.in_map, layout.listed, layout.light.kind != LightKind::kDirectional,
                      layout.side(), shape, shadow, traits);
  });
  std::vector<std::span<const LightLayout>> groups{lights.first(0)};
  for (const LightLayout& light : lights) {
    if (groups.back().empty() ? light.in_map : !Fits(groups.back(), light))
      groups.emplace_back(&light, 0);
    groups.back() = {groups.back().data(), groups.back().size() + 1};
  }
  return groups;
}

Lighting SetUpLighting(Workspace& workspace, const LightingInputs& inputs) {
  const Frustum& frustum = inputs.frustum;
  const bool listed = !inputs.lights.empty() && inputs.lights.front().listed;
  Lighting lighting{{.switches = {.ORTHOGRAPHIC = !frustum.perspective,
                                  .CURVED_LENS = frustum.limits.has_value(),
                                  .SUPERSAMPLING = inputs.supersampling,
                                  .LISTED = listed,
                                  .FIRST_GROUP = inputs.first_group},
                     .images = inputs.shadows.maps}};
  Surroundings block{
      .ray = frustum.PixelRay(), .ambient = Vector4f::Zero(), .sky = Vector4f::Zero()};
  SetUpSurroundings(workspace.assets, inputs, block, lighting);
  std::vector<std::shared_ptr<const Profile>> profiles;
  std::vector<TableRow> rows;
  for (size_t i = 0; i < inputs.lights.size(); ++i) {
    const LightLayout& layout = inputs.lights[i];
    const auto profile = std::ranges::find(profiles, layout.light.profile) - profiles.begin();
    if (layout.light.profile && profile == std::ssize(profiles))
      profiles.push_back(layout.light.profile);
    rows.push_back(
        TableRow{PackDetails(layout, inputs.shadows.layers[i], frustum, static_cast<int>(profile)),
                 PackLight(layout, inputs.shadows.layers[i], frustum)});
    if (layout.shadow == SHADOW_SPOT || layout.shadow == SHADOW_CUBE)
      block.ambient.w() = static_cast<float>(layout.side());
    if (listed && i > 0) continue;
    lighting.inputs.lights.push_back(KindOf(layout));
    if (inputs.shadows.tinted[i]) lighting.inputs.lights.back().traits |= LIGHT_TINTED;
  }
  workspace.SetUniforms(BLOCK_SURROUNDINGS, block);
  std::vector<Input>& images = lighting.inputs.images;
  images.push_back(InputOf(UNIT_ALBEDO_TABLE, workspace.albedo_table));
  if (!profiles.empty())
    images.push_back(InputOf(UNIT_PROFILES, workspace.assets.Profiles(profiles)));
  if (rows.empty()) return lighting;
  lighting.table =
      workspace.targets.Acquire({LIGHT_ROW, static_cast<int>(rows.size())}, GL_RGBA32F);
  std::uninitialized_copy(rows.begin(), rows.end(),
                          static_cast<TableRow*>(lighting.table->ToFill()));
  images.push_back(InputOf(UNIT_LIGHT_TABLE, *lighting.table));
  if (listed) return lighting;
  // The driver takes so few as uniforms.
  images.back().texture = [] { return 0; };
  std::array<TableRow, MAX_LIGHTS> few{};
  std::ranges::copy(rows, few.begin());
  workspace.SetUniforms(BLOCK_LIGHTS, few);
  return lighting;
}

}  // namespace farlight::raster
