#include "renderer/import/studio.h"

#include "renderer/import/prepare_environment.h"
#include "renderer/shading/directions.h"

namespace farlight {
namespace {

using shading::vec2, shading::vec3;

struct Softbox {
  vec3 centre;
  vec2 half_size;  // At a distance of 1.
  float radiance;
};

float RadianceToward(vec3 direction) {
  float radiance = glm::mix(0.13f, 0.3f, glm::smoothstep(-0.7f, 0.6f, direction.z));
  for (const Softbox& lamp :
       {Softbox{{-0.6f, -1, 0.9f}, {0.3f, 0.22f}, 9}, Softbox{{1, -0.3f, 0.3f}, {0.16f, 0.4f}, 3},
        Softbox{{0.2f, 0.6f, 1}, {0.5f, 0.12f}, 5}}) {
    const vec3 axis = normalize(lamp.centre);
    const vec3 right = normalize(cross(axis, vec3(0, 0, 1)));
    const vec2 at = abs(vec2(dot(direction, right), dot(direction, cross(right, axis)))) /
                    std::max(dot(direction, axis), 1e-6f);
    const vec2 inside = glm::smoothstep(vec2(0), vec2(0.03f), lamp.half_size - at);
    if (dot(direction, axis) > 0) radiance += lamp.radiance * inside.x * inside.y;
  }
  return radiance;
}

}  // namespace

std::shared_ptr<const EnvironmentMap> StudioEnvironment() {
  static const auto kStudio = [] {
    Bitmap bitmap{{512, 256}};
    for (int y = 0; y < bitmap.size.height; ++y) {
      for (int x = 0; x < bitmap.size.width; ++x) {
        const vec2 uv = (vec2(x, y) + 0.5f) / vec2(bitmap.size.width, bitmap.size.height);
        bitmap.floats.emplace_back(RadianceToward(shading::DirectionFromLatLong(uv)));
      }
    }
    return PrepareEnvironment(std::move(bitmap), ProbeLayout::kLatLong);
  }();
  return kStudio;
}

}  // namespace farlight
