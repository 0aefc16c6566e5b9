#include "renderer/trace/bsdf.h"

#include "renderer/trace/warps.h"

namespace farlight::trace {
namespace {

const shading::LobeAlbedo* AlbedoRow(float roughness) {
  static const std::vector<shading::LobeAlbedo> kTable = shading::TabulateAlbedo();
  const auto row = static_cast<int>(roughness * shading::kAlbedoTableSteps.y + 0.5f);
  return &kTable[static_cast<size_t>(row) * shading::kAlbedoTableWidth];
}

}  // namespace

Bsdf::Bsdf(const shading::SurfaceMaterial& material, const GlassPart& glass, vec3 normal, vec3 v)
    : basis_(normal),
      v_(v),
      alpha_(shading::AlphaOf(material.roughness)),
      albedos_(AlbedoRow(material.roughness)),
      glass_share_(glass.share) {
  const float nv = std::clamp(dot(normal, v), 1e-4f, 1.0f);
  shading::SurfaceMaterial rest = material;
  if (glass.share > 0) {
    rest.metallic = std::min(material.metallic / std::max(1 - glass.share, 1e-6f), 1.0f);
    const bool thin = glass.face == GlassAlbedo::kSheet;
    const float eta = glass.face == GlassAlbedo::kLeaving ? 1 / glass.ior : glass.ior;
    glass_.emplace(vec3(vec2(basis_.In(v)), nv), material.roughness, eta, thin);
    if (glass.albedo != nullptr) glass_gain_ = 1 / glass.albedo->At(glass.face, nv, material.roughness);
    // A solid has two faces, and its colour is that of both together.
    tint_ = thin ? material.base_color : sqrt(material.base_color) / (eta * eta);
  }
  brdf_ = shading::MakeBrdf(rest, nv, AlbedoAt(nv));
  // A faint reflection still shows, so it gets more than its share of the samples.
  const float glossy = 2 * Luminance(brdf_.single);
  glossy_chance_ = glossy > 0 ? glossy / (glossy + Luminance(brdf_.multiple + brdf_.diffuse)) : 0;
  glossy_density_ = glossy_chance_ * MaskingOver4Nv(brdf_.alpha2, nv);
}

Bsdf::Value Bsdf::Evaluate(vec3 l) const {
  const float nl = std::min(dot(basis_.z, l), 1.0f);
  Value result;
  if (nl > 0) {
    const vec3 h = v_ + l;
    const float nh2 = Square(dot(basis_.z, h)) / std::max(dot(h, h), 1e-12f);
    result = {shading::EvalBrdf(brdf_, basis_.z, v_, l, nl, AlbedoAt(nl)) * nl,
              glossy_density_ * shading::GgxDistribution(brdf_.alpha2, nh2) + (1 - glossy_chance_) * nl * (1 / kPi)};
  }
  if (!glass_) return result;
  const Glass::Value glass = glass_->Evaluate(basis_.In(l));
  return {mix(result.value, (nl < 0 ? tint_ : vec3(1)) * (glass.value * glass_gain_), glass_share_),
          glm::mix(result.density, glass.density, glass_share_)};
}

vec3 Bsdf::EvaluateWide(vec3 l) const {
  const float nl = shading::Saturate(dot(basis_.z, l));
  return shading::EvalWideLobes(brdf_, AlbedoAt(nl)) * (nl * (1 - glass_share_));
}

Bsdf::Choice Bsdf::Sample(vec3 u) const {
  Choice choice;
  if (glass_ && u.z < glass_share_) {
    const std::optional<vec3> l = glass_->Sample(u, u.z / glass_share_);
    if (!l) return {};
    choice.direction = basis_.Out(*l);
    if (l->z < 0 && glass_->smooth()) return {choice.direction, tint_};
  } else {
    choice.wide = u.z - glass_share_ >= glossy_chance_ * (1 - glass_share_);
    const vec3 v(vec2(basis_.In(v_)), brdf_.nv);
    const vec3 l = choice.wide ? ByCosine(u) : reflect(-v, VisibleNormal(u, v, alpha_));
    if (l.z <= 0) return {};
    choice.direction = basis_.Out(l);
  }
  const Value at = Evaluate(choice.direction);
  if (!(at.density > 0)) return {};
  choice.weight = at.value * (1 / at.density);
  choice.density = at.density;
  return choice;
}

}  // namespace farlight::trace
