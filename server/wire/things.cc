#include "server/wire/things.h"

#include "server/wire/fields.h"
#include "server/wire/geometry.h"
#include "server/wire/pose.h"

namespace farlight::wire {
namespace {

template <int kLength>
std::array<float, kLength> Floats(const Eigen::Vector<double, kLength>& values) {
  std::array<float, kLength> result{};
  Eigen::Vector<float, kLength>::Map(result.data()) = values.template cast<float>();
  return result;
}

void Apply(const v1::Material& m, const SceneAssets& assets, MaterialOverride& material) {
  if (m.base_color_size() == 4) {
    const Eigen::Vector4d color = Numbers<4>("base_color", m.base_color(), kUnit);
    material.base_color = Floats<3>(color.head<3>());
    material.opacity = color[3];
  } else if (m.base_color_size() == 3) {
    material.base_color = Floats(Numbers<3>("base_color", m.base_color(), kUnit));
    material.opacity.reset();
  } else if (m.base_color_size() != 0) {
    Reject("base_color: expected 3 or 4 numbers, but found {}", m.base_color_size());
  }
  if (m.has_metallic()) material.metallic = Number("metallic", m.metallic(), kUnit);
  if (m.has_roughness()) material.roughness = Number("roughness", m.roughness(), kUnit);
  if (m.has_specular()) material.specular = Number("specular", m.specular(), kUnit);
  if (m.has_alpha_cutoff()) material.alpha_cutoff = Number("alpha_cutoff", m.alpha_cutoff(), kUnit);
  if (!m.emissive().empty())
    material.emissive = Floats(Numbers<3>("emissive", m.emissive(), kNotNegative));
  if (!m.uv_scale().empty())
    material.uv_scale = Floats(Numbers<2>("uv_scale", m.uv_scale(), kFinite));
  if (m.has_unlit()) material.unlit = m.unlit();
  if (m.has_double_sided()) material.double_sided = m.double_sided();
  if (m.has_alpha_mode()) {
    material.alpha_mode =
        Choice<AlphaMode>("alpha_mode", m.alpha_mode(), v1::Material::AlphaMode_ARRAYSIZE);
  }
  const auto paths = TexturePaths(m);
  for (int slot = 0; slot < kTextureSlots; ++slot) {
    if (const std::optional<std::string>& path = paths[slot]) {
      material.textures[slot] =
          path->empty() ? nullptr : assets.Get<Texture>(KindOfTexture(slot), *path);
    }
  }
}

Intrinsics ReadIntrinsics(const v1::Intrinsics& k) {
  const auto required = [](std::string_view field, bool given, double value, const Range& range) {
    if (!given) Reject("{}: it is required", field);
    return Number(field, value, range);
  };
  return {required("fx", k.has_fx(), k.fx(), kPositive),
          required("fy", k.has_fy(), k.fy(), kPositive),
          required("cx", k.has_cx(), k.cx(), kFinite), required("cy", k.has_cy(), k.cy(), kFinite)};
}

}  // namespace

void ApplyPose(const v1::Pose& pose, Node& node) {
  node.parent_from_node = Within("pose", [&] { return ReadPose(pose); });
}

void Apply(const v1::Object& message, const SceneAssets& assets, Object& object) {
  if (message.has_model()) {
    object.model = assets.Get<Model>(AssetKind::kModel, message.model());
  } else if (message.geometry_case() != v1::Object::GEOMETRY_NOT_SET) {
    object.model = ReadGeometry(message);
  }
  if (!message.scale().empty()) {
    object.scale = Numbers<3>("scale", message.scale(), kFinite);
    if (object.scale.cwiseAbs().minCoeff() < kTiny)
      Reject("scale: none of its numbers may be zero");
  }
  if (message.has_label()) object.label = message.label();
  if (message.has_visible()) object.visible = message.visible();
  Within("material", [&] { Apply(message.material(), assets, object.material); });
}

void Apply(const v1::Light& message, Light& light) {
  if (message.has_directional()) light.kind = LightKind::kDirectional;
  if (message.has_point()) light.kind = LightKind::kPoint;
  if (message.has_ambient()) light.kind = LightKind::kAmbient;
  if (message.has_spot()) {
    light.kind = LightKind::kSpot;
    light.cone_rad = Radians(Number("spot.cone_deg", message.spot().cone_deg(),
                                    {1e-3, 180, "a half angle above 0 and up to 180"}));
  }
  if (message.has_intensity())
    light.intensity = Number("intensity", message.intensity(), kNotNegative);
  if (!message.color().empty()) light.color = Numbers<3>("color", message.color(), kNotNegative);
  if (!message.attenuation().empty()) {
    light.attenuation = Numbers<3>("attenuation", message.attenuation(), kNotNegative);
    if (light.attenuation.isZero(0))
      Reject("attenuation: its numbers cannot all be zero; [1, 0, 0] is no falloff");
  }
  if (message.has_cast_shadows()) light.cast_shadows = message.cast_shadows();
}

void Apply(const v1::Camera& message, Camera& camera) {
  const Range side{1, limits::kImageSide, "a number of pixels from 1 to 16384"};
  const Extent old = camera.size;
  if (message.has_width())
    camera.size.width = static_cast<int>(Number("width", message.width(), side));
  if (message.has_height())
    camera.size.height = static_cast<int>(Number("height", message.height(), side));
  if (message.has_intrinsics()) {
    camera.calibration = Within("intrinsics", [&] { return ReadIntrinsics(message.intrinsics()); });
  } else if (message.has_fov_y_deg()) {
    camera.fov_y_rad = Radians(
        Number("fov_y_deg", message.fov_y_deg(), {1e-6, 180 - 1e-3, "an angle between 0 and 180"}));
    camera.calibration.reset();
  } else if (camera.calibration && camera.size != old) {
    camera.calibration = camera.calibration->Scaled(1.0 * camera.size.width / old.width,
                                                    1.0 * camera.size.height / old.height);
  }
  if (message.has_near()) camera.near = Number("near", message.near(), kPositive);
  if (message.has_far()) camera.far = Number("far", message.far(), kPositive);
  if (camera.near >= camera.far)
    Reject("near: it is {}, but must be less than far, which is {}", camera.near, camera.far);
  if (message.has_min_depth())
    camera.min_depth = Number("min_depth", message.min_depth(), kNotNegative);
  if (message.has_max_depth())
    camera.max_depth = Number("max_depth", message.max_depth(), kPositive);
  if (camera.min_depth >= camera.max_depth) {
    Reject("min_depth: it is {}, but must be less than max_depth, which is {}", camera.min_depth,
           camera.max_depth);
  }
}

void Apply(const v1::Environment& message, const SceneAssets& assets, Environment& environment) {
  if (message.has_map() && !message.color().empty()) Reject("color: give it or 'map', not both");
  if (message.has_map()) {
    environment.map = assets.Get<EnvironmentMap>(AssetKind::kEnvironment, message.map());
    environment.color.setOnes();
  } else if (!message.color().empty()) {
    environment.map = nullptr;
    environment.color = Numbers<3>("color", message.color(), kNotNegative);
  }
  if (message.has_intensity())
    environment.intensity = Number("intensity", message.intensity(), kNotNegative);
  if (message.has_rotation_deg())
    environment.rotation_rad = Radians(Number("rotation_deg", message.rotation_deg(), kFinite));
  if (message.has_skybox()) environment.skybox = message.skybox();
}

void Apply(const v1::Settings& message, Settings& settings) {
  Choice<int>("engine", message.engine(), v1::Settings::Engine_ARRAYSIZE);
  if (message.has_quality())
    settings.quality =
        Choice<Quality>("quality", message.quality(), v1::Settings::Quality_ARRAYSIZE);
  if (message.has_tone_map())
    settings.tone_map =
        Choice<ToneMap>("tone_map", message.tone_map(), v1::Settings::ToneMap_ARRAYSIZE);
  if (message.has_exposure()) settings.exposure = Number("exposure", message.exposure(), kPositive);
  if (!message.background().empty())
    settings.background_srgb = Numbers<3>("background", message.background(), kUnit);
}

}  // namespace farlight::wire
