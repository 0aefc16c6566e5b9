#include "renderer/trace/visibility.h"

#include "renderer/rays/mesh_point.h"
#include "renderer/trace/surface_point.h"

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
  return once && FromBehind(stage, ray, hit) ? 0 : rays::MeshPoint(surface, hit.triangle, hit.weights).Opacity();
}

}  // namespace

bool Stops(const Stage& stage, const rays::Ray& ray, const rays::Hit& hit, bool from_camera,
           const Sampler& sampler, uint64_t stream) {
  const SurfaceTraits& traits = stage.traits[hit.surface];
  if (from_camera && stage.rays->surface(hit.surface).material.double_sided == 0 && !traits.solid && FromBehind(stage, ray, hit))
    return false;
  if (traits.plain) return true;
  const float presence = Presence(stage, ray, hit);
  if (presence == 0 || presence == 1) return presence == 1;
  // By triangle, so that the answer does not depend on the order in which they are met.
  return sampler.Draw(stream + (((uint64_t{hit.surface} + 1) << 26 ^ hit.triangle) << 16)).x < presence;
}

vec3 Transmittance(const Stage& stage, const rays::Ray& ray, vec3 absorption, bool unbent) {
  if (stage.all_plain) return vec3(stage.rays->Occluded(ray) ? 0 : 1);
  glm::dvec3 through(1);
  // Each face of a solid adds or takes away its absorption from there to the light.
  glm::dvec3 at_end = absorption;
  glm::dvec3 depth(0);
  const bool blocked = stage.rays->Occluded(ray, [&](const rays::Hit& hit) {
    const SurfaceTraits& traits = stage.traits[hit.surface];
    if (traits.plain) return true;
    vec3 passed(0);
    if (stage.rays->surface(hit.surface).material.glass() && (unbent || !traits.solid)) {
      const SurfacePoint point = ReadSurface(stage, ray.direction, hit, nullptr);
      const float sheet = 1 - SheetReflectance(-dot(point.normal, ray.direction), point.glass.ior);
      if (shading::AlphaOf(point.material.roughness) <= shading::kMinAlpha) passed = point.material.base_color * sheet;
      passed = (traits.solid ? sqrt(passed) : passed) * point.glass.share;
      const glm::dvec3 change = point.front ? traits.absorption : -traits.absorption;
      at_end += change;
      depth -= change * double{hit.t};
    }
    through *= mix(vec3(1), passed, Presence(stage, ray, hit));
    return through == glm::dvec3(0);
  });
  if (blocked) return vec3(0);
  // Only a lamp can lie inside a solid. Rounding must not count the way to a sun.
  if (ray.far < 1e29f) depth += at_end * double{ray.far};
  return depth == glm::dvec3(0) ? through : through * exp(-max(depth, 0.0));
}

}  // namespace farlight::trace
