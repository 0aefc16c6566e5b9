#include "renderer/trace/visibility.h"

#include "renderer/rays/mesh_point.h"
#include "renderer/shading/brdf.h"
#include "renderer/trace/paint.h"

namespace farlight::trace {
namespace {

bool FromBehind(const Stage& stage, const rays::Ray& ray, const rays::Hit& hit) {
  return dot(stage.rays->FrontOf(hit), ray.direction) > 0;
}

// A blended solid counts once, so that its opacity is that of the whole.
float Presence(const Stage& stage, const rays::Ray& ray, const rays::Hit& hit) {
  const Surface& surface = stage.rays->surface(hit.surface);
  const Material& material = surface.material;
  if (material.alpha_mode == AlphaMode::kOpaque) return 1;
  const bool once = material.alpha_mode == AlphaMode::kBlend && surface.mesh->closed &&
                    material.double_sided == 0 && !material.glass();
  return once && FromBehind(stage, ray, hit)
             ? 0
             : rays::MeshPoint(surface, hit.triangle, hit.weights).Opacity();
}

// What one face of smooth glass lets through.
vec3 Clearness(const Stage& stage, const rays::Ray& ray, const rays::Hit& hit) {
  const Surface& surface = stage.rays->surface(hit.surface);
  const PaintOf<One> paint = ReadPaint(surface, hit.triangle, hit.weights, nullptr);
  if (shading::AlphaOf(paint.roughness) > shading::kMinAlpha) return vec3(0);
  const float cosine = std::abs(dot(normalize(stage.rays->FrontOf(hit)), ray.direction));
  const vec3 both =
      paint.color *
      (1 - shading::SheetReflectance(shading::FresnelReflectance(cosine, surface.material.ior)));
  return (stage.Is(hit.surface, kSolid) ? sqrt(max(both, 0.0f)) : both) *
         (surface.material.transmission * ReadTransmission(surface, hit.triangle, hit.weights) *
          (1 - paint.metallic));
}

}  // namespace

float ChanceOfStopping(const Stage& stage, const rays::Ray& ray, const rays::Hit& hit,
                       bool from_camera, bool diffused) {
  const Surface& surface = stage.rays->surface(hit.surface);
  if ((surface.lamp && !from_camera) || (!surface.casts_shadows && diffused)) return 0;
  const bool culls =
      from_camera && stage.Is(hit.surface, kOneSided) && !stage.Is(hit.surface, kSolid);
  return culls && FromBehind(stage, ray, hit) ? 0 : Presence(stage, ray, hit);
}

vec3 Transmittance(const Stage& stage, const rays::Ray& ray, vec3 absorption, bool unbent) {
  glm::dvec3 through(1);
  // Each face of a solid adds or takes away its absorption from there to the light.
  glm::dvec3 at_end = absorption;
  glm::dvec3 depth(0);
  std::array<std::pair<uint32_t, float>, 8> met{};
  size_t count = 0;
  const bool blocked = stage.rays->Occluded(ray, [&](const rays::Hit& hit) {
    if (!stage.rays->surface(hit.surface).casts_shadows) return false;
    // A ray through an edge meets the triangles on both sides of it.
    for (const auto& [surface, t] : met) {
      if (surface == hit.surface && std::abs(t - hit.t) < 1e-6f * t) return false;
    }
    met[count++ % met.size()] = {hit.surface, hit.t};
    vec3 passed(0);
    if (stage.rays->surface(hit.surface).material.glass() &&
        (unbent || !stage.Is(hit.surface, kSolid))) {
      passed = Clearness(stage, ray, hit);
      const glm::dvec3 change =
          stage.surfaces[hit.surface].absorption * (FromBehind(stage, ray, hit) ? -1.0f : 1.0f);
      at_end += change;
      depth -= change * double{hit.t};
    }
    through *= mix(vec3(1), passed, Presence(stage, ray, hit));
    return through == glm::dvec3(0);
  });
  if (blocked) return vec3(0);
  // Only a lamp can lie inside a solid. Rounding must not count the way to a sun.
  if (ray.far < kFarAway / 100) depth += at_end * double{ray.far};
  return depth == glm::dvec3(0) ? through : through * exp(-max(depth, 0.0));
}

}  // namespace farlight::trace
