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

struct LightingBlock {
  Vector4f ray;
  std::array<Vector4f, 3> environment;
  Vector4f ambient;
  Vector4f sky;
  std::array<LightBlock, MAX_LIGHTS> lights;
  std::array<std::array<Vector4f, MAX_MAPS>, MAX_LIGHTS> maps;
};

Vector4f Pack(const Vector3d& xyz, double w) {
  return Eigen::Vector4d(xyz.x(), xyz.y(), xyz.z(), w).cast<float>();
}

std::array<Vector4f, 3> PackRows(const Eigen::Matrix3d& rows, const Vector3d& w) {
  return {Pack(rows.row(0), w[0]), Pack(rows.row(1), w[1]), Pack(rows.row(2), w[2])};
}

std::array<Vector4f, MAX_MAPS> PackMaps(const LightLayout& layout, const std::vector<int>& layers,
                                        const Frustum& frustum) {
  const Vector3d camera = frustum.view_from_world.inverse().translation();
  std::array<Vector4f, MAX_MAPS> packed;
  packed.fill(Vector4f::Zero());
  for (size_t i = 0; i < layout.maps.size(); ++i) {
    const Frustum& map = layout.maps[i];
    Vector3d eye = map.view_from_world * camera;
    eye.head<2>() *= map.Resolution();
    eye.z() = (map.far - eye.z()) / (map.far - map.near);
    packed.at(i) = Pack(eye, layers[i]);
  }
  return packed;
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
          Pack(light.color * light.intensity, map != nullptr ? layers.front() : 0),
          Pack(cascades ? Vector3d(1 / layout.first_reach, layout.maps.front().size.width, 0)
                        : light.attenuation,
               1 / light.range)};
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
  const double texels_per_pixel = sky.size.height / std::numbers::pi / inputs.pixels_per_radian;
  const double level =
      std::clamp(std::floor(std::log2(texels_per_pixel)), 0.0, MipCount(sky.size) - 1.0);
  block.environment = PackRows(Eigen::AngleAxisd(-environment.rotation_rad, Vector3d::UnitZ()) *
                                   inputs.frustum.view_from_world.linear().transpose(),
                               tint);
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
  LightingBlock block{.ambient = Vector4f::Zero(), .sky = Vector4f::Zero()};
  block.ray << step.cast<float>(), frustum.window.min().cast<float>();
  const auto [map, sky] = SetUpSurroundings(workspace, inputs, block);

  std::string each_light = "#define FOR_EACH_LIGHT(X)";
  for (size_t i = 0; i < inputs.lights.size(); ++i) {
    const LightLayout& layout = inputs.lights[i];
    block.lights.at(i) = PackLight(layout, inputs.shadows.layers[i], frustum);
    block.maps.at(i) = PackMaps(layout, inputs.shadows.layers[i], frustum);
    if (layout.shadow == SHADOW_SPOT || layout.shadow == SHADOW_CUBE) {
      block.ambient.w() = static_cast<float>(layout.maps.front().size.width);
    }
    each_light += fmt::format(" X({}, {}, {}, {})", i,
                              layout.light.kind == LightKind::kDirectional ? LIGHT_DIRECTIONAL
                              : layout.light.flat()                        ? LIGHT_FLAT
                                                                           : LIGHT_POINT,
                              layout.shadow, layout.smooth);
  }
  workspace.SetUniforms(BLOCK_LIGHTING, block);
  glBindTextureUnit(UNIT_ALBEDO_TABLE, workspace.albedo_table.name());
  glBindTextureUnit(UNIT_LAMP_SHADOWS, inputs.shadows.lamp_maps);
  glBindTextureUnit(UNIT_CASCADES, inputs.shadows.cascades);
  return each_light + "\n" + Define("FIRST_GROUP", inputs.first_group) +
         Define("ENVIRONMENT_MAP", map) + Define("SKY_MAP", sky) +
         Define("ORTHOGRAPHIC", !frustum.perspective) +
         Define("CURVED_LENS", frustum.limits.has_value());
}

}  // namespace farlight::raster
