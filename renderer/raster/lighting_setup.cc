#include "renderer/raster/lighting_setup.h"

#include <fmt/core.h>

#include <numbers>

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

struct LightingBlock {
  Vector4f ray;
  std::array<Vector4f, 3> environment;
  Vector4f ambient;
  Vector4f sky;
  std::array<LightBlock, MAX_LIGHTS> lights;
  std::array<Details, MAX_LIGHTS> details;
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

// As Kind in lighting_block.glsl, but for whether it is tinted.
std::array<int, 3> KindOf(const LightLayout& layout) {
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
  return group.size() < MAX_LIGHTS && std::ranges::none_of(group, [&](const LightLayout& other) {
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

// Sets all but the lights. Returns whether there is a map to light with, and one to show.
std::pair<bool, bool> SetUpSurroundings(Workspace& workspace, const LightingInputs& inputs,
                                        LightingBlock& block) {
  for (const auto& [light, node] : inputs.snapshot.contents->lamps) {
    if (light.kind == LightKind::kAmbient) block.ambient += Pack(light.strength(), 0);
  }
  if (!inputs.snapshot.environment) return {false, false};
  const Environment& environment = *inputs.snapshot.environment;
  const Vector3d tint = environment.color * environment.intensity;
  if (environment.skybox)
    block.sky = Pack(tint * (environment.map ? environment.map->sky_scale : 1), 1);
  if (!environment.map) {
    block.ambient += Pack(tint, 0);
    return {false, false};
  }
  const Texture& sky = *environment.map->sky;
  const double texels_per_pixel = sky.size.height / std::numbers::pi / inputs.pixels_per_radian;
  const double level =
      std::clamp(std::floor(std::log2(texels_per_pixel)), 0.0, MipCount(sky.size) - 1.0);
  block.environment = PackRows(Eigen::AngleAxisd(-environment.rotation_rad, Vector3d::UnitZ()) *
                                   inputs.frustum.view_from_world.linear().transpose(),
                               environment.constellation ? Vector3d::Zero() : tint);
  glBindTextureUnit(UNIT_PREFILTERED, workspace.assets.Prefiltered(environment.map));
  if (environment.skybox) {
    const GLuint texture = workspace.assets.TextureOf(environment.map->sky);
    glTextureParameteri(texture, GL_TEXTURE_WRAP_S, GL_REPEAT);
    glTextureParameteri(texture, GL_TEXTURE_BASE_LEVEL, static_cast<GLint>(level));
    glBindTextureUnit(UNIT_SKY, texture);
  }
  return {true, environment.skybox};
}

}  // namespace

std::vector<std::span<const LightLayout>> GroupLights(std::span<LightLayout> lights) {
  std::ranges::stable_sort(lights, {}, [](const LightLayout& layout) {
    return std::tuple(layout.in_map, layout.listed, layout.light.kind != LightKind::kDirectional,
                      layout.side(), KindOf(layout));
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
  LightingBlock block{
      .ray = frustum.PixelRay(), .ambient = Vector4f::Zero(), .sky = Vector4f::Zero()};
  const auto [map, sky] = SetUpSurroundings(workspace, inputs, block);
  const bool listed = !inputs.lights.empty() && inputs.lights.front().listed;
  std::vector<std::shared_ptr<const Profile>> profiles;
  std::vector<TableRow> rows;
  Lighting lighting{listed ? "#define LISTED_KIND" : "#define FOR_EACH_LIGHT(X)"};
  for (size_t i = 0; i < inputs.lights.size(); ++i) {
    const LightLayout& layout = inputs.lights[i];
    const auto profile = std::ranges::find(profiles, layout.light.profile) - profiles.begin();
    if (layout.light.profile && profile == std::ssize(profiles))
      profiles.push_back(layout.light.profile);
    const TableRow& row = rows.emplace_back(
        TableRow{PackDetails(layout, inputs.shadows.layers[i], frustum, static_cast<int>(profile)),
                 PackLight(layout, inputs.shadows.layers[i], frustum)});
    if (layout.shadow == SHADOW_SPOT || layout.shadow == SHADOW_CUBE)
      block.ambient.w() = static_cast<float>(layout.side());
    if (listed && i > 0) continue;
    const auto [shape, shadow, traits] = KindOf(layout);
    const std::string kind = fmt::format("Kind({}, {}, {})", shape, shadow,
                                         traits | (inputs.shadows.tinted[i] ? LIGHT_TINTED : 0));
    lighting.defines += listed ? " " + kind : fmt::format(" X(LIGHT({0}), {0}, {1})", i, kind);
    block.lights.at(i) = row.light;
    block.details.at(i) = row.details;
  }
  if (listed) {
    const Extent size{sizeof(TableRow) / sizeof(Vector4f), static_cast<int>(rows.size())};
    lighting.table = workspace.targets.Acquire(size, GL_RGBA32F);
    glTextureSubImage2D(lighting.table->name(), 0, 0, 0, size.width, size.height, GL_RGBA, GL_FLOAT,
                        rows.data());
    glBindTextureUnit(UNIT_LIGHT_TABLE, lighting.table->name());
  }
  if (!profiles.empty()) glBindTextureUnit(UNIT_PROFILES, workspace.assets.Profiles(profiles));
  workspace.SetUniforms(BLOCK_LIGHTING, block);
  glBindTextureUnit(UNIT_ALBEDO_TABLE, workspace.albedo_table.name());
  glBindTextureUnit(UNIT_LAMP_SHADOWS, inputs.shadows.lamps.depths);
  glBindTextureUnit(UNIT_LAMP_TINTS, inputs.shadows.lamps.tints);
  glBindTextureUnit(UNIT_CASCADES, inputs.shadows.cascades.depths);
  glBindTextureUnit(UNIT_CASCADE_TINTS, inputs.shadows.cascades.tints);
  lighting.defines += "\n" + Define("LISTED", listed) + Define("LIGHTS", !inputs.lights.empty()) +
                      Define("FIRST_GROUP", inputs.first_group) + Define("ENVIRONMENT_MAP", map) +
                      Define("SKY_MAP", sky) + Define("ORTHOGRAPHIC", !frustum.perspective) +
                      Define("CURVED_LENS", frustum.limits.has_value()) +
                      Define("SUPERSAMPLING", inputs.supersampling);
  return lighting;
}

}  // namespace farlight::raster
