#include "server/wire/things.h"

#include "renderer/core/text.h"
#include "renderer/import/constellation.h"
#include "renderer/import/ground.h"
#include "renderer/import/studio.h"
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

PhongFactors ReadPhong(const v1::Material::Phong& m) {
  PhongFactors phong;
  if (!m.ambient().empty())
    phong.ambient = Floats(Numbers<3>("ambient", m.ambient(), kNotNegative));
  if (!m.diffuse().empty())
    phong.diffuse = Floats(Numbers<3>("diffuse", m.diffuse(), kNotNegative));
  if (!m.specular().empty())
    phong.specular = Floats(Numbers<3>("specular", m.specular(), kNotNegative));
  if (m.has_shininess())
    phong.shininess = static_cast<float>(Number("shininess", m.shininess(), kNotNegative));
  return phong;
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
  if (m.has_transmission()) material.transmission = Number("transmission", m.transmission(), kUnit);
  if (m.has_ior()) material.ior = Number("ior", m.ior(), {1, 4, "an index from 1 to 4"});
  if (!m.attenuation_color().empty())
    material.attenuation_color =
        Floats(Numbers<3>("attenuation_color", m.attenuation_color(), kUnit));
  if (m.has_attenuation_distance())
    material.attenuation_distance =
        Number("attenuation_distance", m.attenuation_distance(), kPositive);
  if (m.has_alpha_cutoff()) material.alpha_cutoff = Number("alpha_cutoff", m.alpha_cutoff(), kUnit);
  if (!m.emissive().empty())
    material.emissive = Floats(Numbers<3>("emissive", m.emissive(), kNotNegative));
  if (!m.uv_scale().empty())
    material.uv_scale = Floats(Numbers<2>("uv_scale", m.uv_scale(), kFinite));
  if (m.has_phong()) material.phong = Within("phong", [&] { return ReadPhong(m.phong()); });
  if (m.has_unlit()) material.unlit = m.unlit();
  if (m.has_double_sided()) material.double_sided = m.double_sided();
  if (m.has_alpha_mode()) {
    material.alpha_mode =
        Choice<AlphaMode>("alpha_mode", m.alpha_mode(), v1::Material::AlphaMode_ARRAYSIZE);
  }
  const auto paths = TexturePaths(m);
  for (int slot = 0; slot < kCoreSlots; ++slot) {
    if (const std::optional<std::string>& path = paths[slot]) {
      material.textures[slot] =
          path->empty() ? nullptr : assets.Get<Texture>(KindOfTexture(slot), *path);
    }
  }
}

// `name` must be empty, or that of one of `things`.
template <typename Things>
void CheckName(std::string_view field, const std::string& name, const Things& things) {
  std::vector<std::string> known;
  known.reserve(things.size());
  for (const auto& thing : things) known.push_back(thing.name);
  if (!name.empty() && !std::ranges::contains(known, name))
    Reject("{0}: the model has no {0} named {1}{2}", field, Quoted(name), Suggestion(name, known));
}

void ApplyPosing(const v1::Object& message, Object& object) {
  Posing& posing = object.posing;
  if (message.has_animation()) posing.animation = message.animation();
  if (message.has_loop()) posing.loop = message.loop();
  if (message.has_variant()) posing.variant = message.variant();
  static const Model kNothing;
  const Model& model = object.model ? *object.model : kNothing;
  CheckName("animation", posing.animation.value_or(""), model.rig.animations);
  CheckName("variant", posing.variant, model.variants);
}

void ApplyGround(const v1::Environment& message, Environment& environment) {
  if (const v1::Environment::Ground& given = message.ground(); message.has_ground()) {
    const double height = environment.ground_height =
        Number("ground.height", given.height(), kNotNegative);
    Number("ground.radius", given.radius(), kNotNegative);
    environment.ground_radius =
        given.has_radius() && height > 0
            ? Number("ground.radius", given.radius(),
                     {height, 1e4 * height, "from 1 to 10,000 times the height"})
            : 30 * height;
    if (height > 0 && !environment.map) Reject("ground: it needs a 'map'");
  }
  const bool shown = environment.ground_height > 0 && environment.map && environment.skybox;
  environment.ground = shown ? MakeGround(environment) : nullptr;
}

}  // namespace

void ApplyPose(const v1::Pose& pose, Node& node) {
  node.parent_from_node = Within("pose", [&] { return ReadPose(pose); });
}

void Apply(const v1::Object& message, const SceneAssets& assets, Object& object) {
  if (message.geometry_case() != v1::Object::GEOMETRY_NOT_SET) object.posing = {};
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
  if (message.has_see_through()) object.see_through = message.see_through();
  if (message.has_cast_shadows()) object.cast_shadows = message.cast_shadows();
  if (message.has_receive_shadows()) object.receive_shadows = message.receive_shadows();
  if (message.has_own_lights()) object.own_lights = message.own_lights();
  if (message.has_shadow_catcher()) object.shadow_catcher = message.shadow_catcher();
  ApplyPosing(message, object);
  Within("material", [&] { Apply(message.material(), assets, object.material); });
}

void Apply(const v1::Environment& message, const SceneAssets& assets, Environment& environment) {
  if (message.has_map() && !message.color().empty()) Reject("color: give it or 'map', not both");
  if (message.studio() && (message.has_map() || !message.color().empty()))
    Reject("studio: give it with neither 'map' nor 'color'");
  if (message.has_map() || message.studio()) {
    environment.map = message.studio()
                          ? StudioEnvironment()
                          : assets.Get<EnvironmentMap>(KindOfMap(message), message.map());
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
  if (message.has_layout() && !message.has_map()) Reject("layout: give it with 'map'");
  if (message.has_cast_shadows()) environment.cast_shadows = message.cast_shadows();
  if (message.has_map() || message.studio() || !message.color().empty() ||
      message.has_constellation())
    environment.constellation = nullptr;
  ApplyGround(message, environment);
  if (message.has_placement() && !message.has_constellation())
    Reject("placement: give it with 'constellation'");
  if (message.constellation() == 0) return;
  if (!environment.map) Reject("constellation: it needs a 'map'");
  const double count = Number("constellation", message.constellation(),
                              {0, limits::kConstellation, "a count up to 256"});
  environment.constellation = std::make_shared<std::vector<SkySource>>(Constellation(
      SkyOf(*environment.map, 512), static_cast<int>(count),
      Choice<Placement>("placement", message.placement(), v1::Environment::Placement_ARRAYSIZE)));
}

}  // namespace farlight::wire
