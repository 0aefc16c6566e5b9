#include "renderer/scene/light.h"

#include "renderer/shading/lights.h"

namespace farlight {

shading::vec2 ConeEdgeOf(const Light& light) {
  const double inner = std::min(light.inner_cone_rad, light.cone_rad);
  if (light.kind != LightKind::kSpot || inner >= std::numbers::pi) return {0, 1};
  return shading::ConeEdge(static_cast<float>(inner), static_cast<float>(light.cone_rad));
}

}  // namespace farlight
