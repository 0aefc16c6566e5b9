#include "server/wire/light.h"

#include <bit>

#include "renderer/import/lamp_body.h"
#include "server/wire/fields.h"

namespace farlight::wire {
namespace {

constexpr double kLumensAWatt = 683;

void SetRectangle(LightKind kind, const Eigen::Vector2d& size, Light& light) {
  const Eigen::Vector3d corner(-size.x() / 2, -size.y() / 2, 0);
  light.kind = kind;
  light.corners = {corner, corner + Eigen::Vector3d(size.x(), 0, 0),
                   corner + Eigen::Vector3d(0, size.y(), 0)};
}

void ApplyKind(const v1::Light& message, Light& light) {
  if (message.has_ambient()) light.kind = LightKind::kAmbient;
  if (message.has_directional()) {
    light.kind = LightKind::kDirectional;
    light.cone_rad = Radians(Number("directional.angle_deg", message.directional().angle_deg(),
                                    {0, 179, "an angle from 0 to 179"})) /
                     2;
  }
  if (message.has_point()) {
    light.kind = LightKind::kPoint;
    light.radius = Number("point.radius", message.point().radius(), kNotNegative);
  }
  if (message.has_spot()) {
    light.kind = LightKind::kSpot;
    light.cone_rad = Radians(Number("spot.cone_deg", message.spot().cone_deg(),
                                    {1e-3, 180, "a half angle above 0 and up to 180"}));
    light.inner_cone_rad =
        message.spot().has_inner_cone_deg()
            ? Radians(Number("spot.inner_cone_deg", message.spot().inner_cone_deg(),
                             {0, message.spot().cone_deg(), "an angle from 0 to cone_deg"}))
            : light.cone_rad;
    light.radius = Number("spot.radius", message.spot().radius(), kNotNegative);
  }
  if (message.has_sphere()) {
    light.kind = LightKind::kSphere;
    light.radius = Number("sphere.radius", message.sphere().radius(), kPositive);
  }
  if (message.has_rect())
    SetRectangle(LightKind::kRect, Numbers<2>("rect.size", message.rect().size(), kPositive),
                 light);
  if (message.has_disk())
    SetRectangle(
        LightKind::kDisk,
        Eigen::Vector2d::Constant(2 * Number("disk.radius", message.disk().radius(), kPositive)),
        light);
  if (message.has_triangle()) {
    const v1::Light::Triangle& given = message.triangle();
    light.kind = LightKind::kTriangle;
    light.corners = {Numbers<3>("triangle.a", given.a(), kFinite),
                     Numbers<3>("triangle.b", given.b(), kFinite),
                     Numbers<3>("triangle.c", given.c(), kFinite)};
    const auto& [a, b, c] = light.corners;
    if ((b - a).cross(c - a).isZero(0)) Reject("triangle: its corners lie on one line");
  }
}

void ApplyOutput(const v1::Light& message, Light& light) {
  if (message.has_intensity()) {
    light.intensity = Number("intensity", message.intensity(), kNotNegative);
    light.lumens.reset();
  }
  if (message.has_lumens()) light.lumens = Number("lumens", message.lumens(), kNotNegative);
  if (message.has_watts())
    light.lumens = kLumensAWatt * Number("watts", message.watts(), kNotNegative);
  if (!light.lumens) return;
  if (light.kind == LightKind::kDirectional || light.kind == LightKind::kAmbient)
    Reject("{}: directional and ambient lights take an 'intensity'",
           message.has_watts() ? "watts" : "lumens");
  light.intensity =
      std::min(*light.lumens / std::max(UnitLumens(light), kTiny), limits::kMagnitude);
}

void ApplyPhong(const v1::Light::Phong& message, Light& light) {
  light.phong = Light().phong;
  if (!message.ambient().empty())
    light.phong[0] = Numbers<3>("ambient", message.ambient(), kNotNegative);
  if (!message.diffuse().empty())
    light.phong[1] = Numbers<3>("diffuse", message.diffuse(), kNotNegative);
  if (!message.specular().empty())
    light.phong[2] = Numbers<3>("specular", message.specular(), kNotNegative);
}

}  // namespace

void Apply(const v1::Light& message, const SceneAssets& assets, Light& light) {
  ApplyKind(message, light);
  if (message.has_profile())
    light.profile = message.profile().empty()
                        ? nullptr
                        : assets.Get<Profile>(AssetKind::kProfile, message.profile());
  if (light.profile && !light.punctual()) Reject("profile: only a point or a spot can have one");
  ApplyOutput(message, light);
  if (message.has_temperature_k()) {
    if (!message.color().empty()) Reject("temperature_k: give it or 'color', not both");
    light.color = ColorOfTemperature(Number("temperature_k", message.temperature_k(),
                                            {1000, 20000, "kelvin from 1000 to 20000"}));
  }
  if (!message.color().empty()) light.color = Numbers<3>("color", message.color(), kNotNegative);
  if (!message.attenuation().empty()) {
    light.attenuation = Numbers<3>("attenuation", message.attenuation(), kNotNegative);
    if (light.attenuation.isZero(0))
      Reject("attenuation: its numbers cannot all be zero; [1, 0, 0] is no falloff");
  }
  if (message.has_range()) light.range = Number("range", message.range(), kPositive);
  if (message.has_cast_shadows()) light.cast_shadows = message.cast_shadows();
  if (const uint32_t side = message.shadow_map_size(); message.has_shadow_map_size()) {
    if (side != 0 && (!std::has_single_bit(side) || side < 64 || side > 4096))
      Reject("shadow_map_size: expected 0, or a power of two from 64 to 4096, but found {}", side);
    light.shadow_map_size = static_cast<int>(side);
  }
  if (message.has_phong()) Within("phong", [&] { ApplyPhong(message.phong(), light); });
  if (message.has_visible()) light.visible = message.visible();
  light.body = light.visible ? MakeLampBody(light) : nullptr;
}

}  // namespace farlight::wire
