// One path at a time, with next-event estimation and multiple importance sampling (Veach 1997).
#pragma once

#include "renderer/trace/sampler.h"
#include "renderer/trace/stage.h"

namespace farlight::trace {

/// The stream of a Sampler that paths leave for the camera.
inline constexpr uint64_t kCameraStream = 0;

struct PathResult {
  vec4 light{0, 0, 0, 1};  ///< As the light layer holds it.
  /// Of the first surface that is neither a mirror nor clear glass, to guide a denoiser.
  vec3 albedo{};
  vec3 normal{};
};

/// Follows a camera's ray, whose nearest triangle is `first`.
PathResult TraceCameraRay(const Stage& stage, int max_bounces, const Sampler& sampler, rays::Ray ray,
                          rays::Hit first);

/// One estimate of the irradiance at a point, on the side that the unit `normal` points to.
vec3 TraceIrradiance(const Stage& stage, int max_bounces, const Sampler& sampler, vec3 position, vec3 normal);

}  // namespace farlight::trace
