#pragma once

#include "renderer/rays/ray_scene.h"
#include "renderer/trace/kernel.h"
#include "renderer/trace/wide/records.h"
#include "renderer/trace/wide/sampler.h"

namespace FARLIGHT_WIDE {

/// The streams of random numbers at each step of a path.
enum Stream : uint32_t { kCamera, kBounce, kLamps, kSuns, kSky, kTextures, kPassing, kStreams };

/// In the order of rays::Packet. Directions are unit vectors.
struct Rays {
  vec3 origin;
  Float near;
  vec3 direction;
  Float far;
};

// A path's flags.
inline constexpr int32_t kReflected = 1;  ///< More than glass lies between the ray and the camera.
inline constexpr int32_t kDiffused = 2;
inline constexpr int32_t kGuided = 4;  ///< It has given its albedo and normal.

struct Paths {
  Mask Has(int32_t flag) const { return (flags & flag) != 0; }

  Rays rays;
  Sampler sampler;
  Int pixel;
  Int bounces = Int{} - 1;  ///< The ray from the first surface brings direct light, and has 0.
  Int flags{};
  vec3 weight{1, 1, 1};
  vec3 from_normal{};  ///< As a receiver, where the ray began.
  Float density = 0;   ///< Of the ray's direction; 0 if no shadow ray could have taken it.
  /// Ambient light stands in for light that has bounced, so it reaches only what is seen directly,
  /// in mirrors or through glass. This is that share of the weight.
  Float undiffused = 1;
  Float squeeze = 1;  ///< Undoes the change of radiance inside glass, which is not a loss.
  vec3 absorption{};  ///< Of what the ray is in.
};

/// Copies the rays at the start of a queue's records.
template <typename RayQueue>
void FillPacket(const RayQueue& queue, int first, int end, rays::Packet& packet) {
  const auto copy = [&](int field, auto& lanes) {
    std::memcpy(lanes.data(), queue.Column(field) + first, sizeof(lanes));
  };
  for (int axis = 0; axis < 3; ++axis) {
    copy(axis, packet.origin[axis]);
    copy(4 + axis, packet.direction[axis]);
  }
  copy(3, packet.near);
  copy(7, packet.far);
  for (int i = end - first; i < rays::Packet::kRays; ++i) packet.far[i] = -INFINITY;
}

/// Floats can overflow on absurd scenes, and one such sample would ruin its pixel.
inline void AddLight(TileSums& sums, Int pixel, const vec3& light, Mask mask) {
  const Float total = light.x + light.y + light.z;
  ForEach(mask & (total > 0) & (total < 1e36f),
          [&](int lane) { sums[pixel[lane]].light += glm::vec4(light[lane], 0); });
}

}  // namespace FARLIGHT_WIDE
