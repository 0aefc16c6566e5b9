#include "renderer/scene/light.h"

#include <Eigen/Geometry>

#include "renderer/shading/lights.h"

namespace farlight {

shading::vec2 ConeEdgeOf(const Light& light) {
  const double inner = std::min(light.inner_cone_rad, light.cone_rad);
  if (light.kind != LightKind::kSpot || inner >= std::numbers::pi) return {0, 1};
  return shading::ConeEdge(static_cast<float>(inner), static_cast<float>(light.cone_rad));
}

float Profile::ShareToward(shading::vec3 direction) const {
  const shading::vec2 at = shading::ProfilePoint(direction);
  const glm::ivec2 cell =
      min(glm::ivec2(at), glm::ivec2(shading::kProfileColumns, shading::kProfileRows) - 2);
  const shading::vec2 share = at - shading::vec2(cell);
  const float* top = &shares[cell.y * shading::kProfileColumns + cell.x];
  const float* bottom = top + shading::kProfileColumns;
  return glm::mix(glm::mix(top[0], top[1], share.x), glm::mix(bottom[0], bottom[1], share.x),
                  share.y);
}

double ShownArea(const Light& light) {
  using std::numbers::pi;
  if (!light.flat()) return pi * light.radius * light.radius;
  const auto& [a, b, c] = light.corners;
  return (b - a).cross(c - a).norm() * (light.kind == LightKind::kTriangle ? 0.5
                                        : light.kind == LightKind::kDisk   ? pi / 4
                                                                           : 1);
}

double UnitLumens(const Light& light) {
  using std::numbers::pi;
  if (!light.punctual()) return pi * ShownArea(light) * (light.flat() ? 1 : 4);
  constexpr int kRings = 1024;
  const int spokes = light.profile ? shading::kProfileColumns - 1 : 1;
  const shading::vec2 edge = ConeEdgeOf(light);
  const double step =
      (light.kind == LightKind::kSpot ? std::min(1.01 * light.cone_rad, pi) : pi) / kRings;
  double sum = 0;
  for (int ring = 0; ring < kRings; ++ring) {
    const double down = (ring + 0.5) * step;
    const double weight =
        std::sin(down) * shading::ConeFalloff(edge, static_cast<float>(std::cos(down)));
    for (int spoke = 0; spoke < spokes; ++spoke) {
      const double around = 2 * pi * spoke / spokes;
      const shading::vec3 direction(std::sin(down) * std::cos(around),
                                    std::sin(down) * std::sin(around), std::cos(down));
      sum += weight *
             (light.profile ? light.profile->peak_cd * light.profile->ShareToward(direction) : 1);
    }
  }
  return sum * step * 2 * pi / spokes;
}

Eigen::Vector3d ColorOfTemperature(double kelvin) {
  // Krystek's fit (1985) of the Planckian locus, in CIE 1960 coordinates.
  const double t = kelvin;
  const double u = (0.860117757 + t * (1.54118254e-4 + t * 1.28641212e-7)) /
                   (1 + t * (8.42420235e-4 + t * 7.08145163e-7));
  const double v = (0.317398726 + t * (4.22806245e-5 + t * 4.20481691e-8)) /
                   (1 + t * (-2.89741816e-5 + t * 1.61456053e-7));
  Eigen::Matrix3d rgb_from_xyz;
  rgb_from_xyz << 3.2406, -1.5372, -0.4986, -0.9689, 1.8758, 0.0415, 0.0557, -0.2040, 1.0570;
  return (rgb_from_xyz * Eigen::Vector3d(1.5 * u / v, 1, (4 - u - 10 * v) / (2 * v))).cwiseMax(0);
}

}  // namespace farlight
