#include "renderer/raster/lighting_setup.h"

#include <fmt/core.h>

#include <numbers>

#include "renderer/shading/lights.h"

namespace farlight::raster {
namespace {

using Eigen::Vector3d;
using Eigen::Vector4f;
using Rotation = Eigen::Matrix<float, 4, 3>;  // A mat3 in the std140 layout.

// uniforms.glsl says what each field holds.
struct LightBlock {
  Vector4f position;
  Vector4f toward;
  Vector4f color;
  Vector4f attenuation;
  Rotation light_from_view;
  Vector4f shadow;
  std::array<Vector4f, MAX_MAPS> maps;
};

struct LightingBlock {
  Vector4f ray;
  Vector4f ambient;
  Vector4f environment;
  Vector4f sky;
  Rotation environment_from_view;
  std::array<LightBlock, MAX_LIGHTS> lights;
};

Vector4f Pack(const Vector3d& xyz, double w) {
  return Eigen::Vector4d(xyz.x(), xyz.y(), xyz.z(), w).cast<float>();
}

Rotation Pack(const Eigen::Matrix3d& rotation) {
  Rotation packed = Rotation::Zero();
  packed.topRows<3>() = rotation.cast<float>();
  return packed;
}

void PackShadow(const LightLayout& layout, const std::vector<int>& layers,
                const Eigen::Isometry3d& world_from_view, LightBlock& block) {
  const Frustum& first = layout.maps.front();
  const double width = first.window.sizes().x();
  block.shadow = Eigen::Vector4d(1 / width, width / first.size.width, 0.5 / first.size.width,
                                 first.perspective ? first.near : 1 / layout.first_reach)
                     .cast<float>();
  block.maps.fill(Vector4f::Zero());
  for (size_t i = 0; i < layout.maps.size(); ++i) {
    const Frustum& map = layout.maps[i];
    const Vector3d eye =
        map.view_from_world * world_from_view.translation() / map.window.sizes().x();
    block.maps[i] = Pack({0.5 + eye.x(), 0.5 + eye.y(), 0.5 - eye.z() / CASCADE_DEPTH}, layers[i]);
  }
}

LightBlock PackLight(const LightLayout& layout, const std::vector<int>& layers,
                     const Frustum& frustum) {
  const Light& light = layout.light;
  const Eigen::Isometry3d view_from_light = frustum.view_from_world * layout.world_from_light;
  // A point light is a spot whose cone has no edge.
  const bool cone = light.kind == LightKind::kSpot && light.cone_rad < std::numbers::pi;
  const shading::vec2 edge =
      cone ? shading::ConeEdge(static_cast<float>(light.cone_rad)) : shading::vec2(0, 1);
  LightBlock block{Pack(view_from_light.translation(), edge.x),
                   Pack(-view_from_light.linear().col(2), edge.y),
                   Pack(light.color * light.intensity, 0), Pack(light.attenuation, 0),
                   Pack(view_from_light.linear().transpose())};
  if (!layout.maps.empty()) PackShadow(layout, layers, frustum.view_from_world.inverse(), block);
  return block;
}

// Sets all but the lights. Returns whether there is a map to light with, and one to show.
std::pair<bool, bool> SetUpSurroundings(Workspace& workspace, const LightingInputs& inputs,
                                        LightingBlock& block) {
  for (const auto& [light, node] : inputs.snapshot.contents->lamps) {
    if (light.kind == LightKind::kAmbient) block.ambient += Pack(light.color * light.intensity, 0);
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
  const double texels_per_pixel = sky.size.height / std::numbers::pi / inputs.frustum.Resolution();
  const double level =
      std::clamp(std::floor(std::log2(texels_per_pixel)), 0.0, MipCount(sky.size) - 1.0);
  block.environment = Pack(tint, 0);
  block.environment_from_view =
      Pack(Eigen::AngleAxisd(-environment.rotation_rad, Vector3d::UnitZ()) *
           inputs.frustum.view_from_world.linear().transpose());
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

std::string SetUpLighting(Workspace& workspace, const LightingInputs& inputs) {
  const Frustum& frustum = inputs.frustum;
  const Eigen::Vector2d step = frustum.window.sizes().cwiseQuotient(
      Eigen::Vector2d(frustum.size.width, frustum.size.height));
  LightingBlock block{Vector4f::Zero(), Vector4f::Zero(), Vector4f::Zero(), Vector4f::Zero()};
  block.ray << step.cast<float>(), frustum.window.min().cast<float>();
  const auto [map, sky] =
      inputs.first_group ? SetUpSurroundings(workspace, inputs, block) : std::pair(false, false);

  std::string each_light = "#define FOR_EACH_LIGHT(X)";
  for (size_t i = 0; i < inputs.lights.size(); ++i) {
    const LightLayout& layout = inputs.lights[i];
    block.lights.at(i) = PackLight(layout, inputs.shadows.layers[i], frustum);
    each_light += fmt::format(" X({}, {}, {})", i, layout.light.kind == LightKind::kDirectional,
                              layout.shadow);
  }
  workspace.SetUniforms(BLOCK_LIGHTING, block);
  glBindTextureUnit(UNIT_ALBEDO_TABLE, workspace.albedo_table.name());
  glBindTextureUnit(UNIT_LAMP_SHADOWS, inputs.shadows.lamp_maps);
  glBindTextureUnit(UNIT_CASCADES, inputs.shadows.cascades);
  return each_light + "\n" + Define("FIRST_GROUP", inputs.first_group) +
         Define("ENVIRONMENT_MAP", map) + Define("SKY_MAP", sky) +
         Define("WIDE_SHADOW_FILTER", inputs.quality.wide_shadow_filter);
}

}  // namespace farlight::raster
