#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <memory>
#include <vector>

#include "renderer/scene/snapshot.h"
#include "renderer/shading/portable.h"

struct RTCSceneTy;

namespace farlight::rays {

using shading::vec2, shading::vec3, shading::vec4;

template <typename Vector>
vec3 ToVec3(const Vector& v) {
  return {v[0], v[1], v[2]};
}

/// The points origin + t * direction, for t from `near` to `far`.
struct Ray {
  vec3 origin;
  float near;
  vec3 direction;
  float far;
};

struct Hit {
  static constexpr uint32_t kNothing = ~0U;

  uint32_t surface;  ///< Index into Contents::surfaces.
  uint32_t triangle;
  vec2 weights;  ///< Of the triangle's second and third corners.
  float t;
  vec3 raw_normal;  ///< For RayScene::FrontOf.

  bool found() const { return surface != kNothing; }
};

/// Sixteen rays and their hits, laid out as Embree takes them.
struct alignas(64) Packet {
  static constexpr int kRays = 16;
  template <typename T>
  using Lanes = std::array<T, kRays>;

  Ray RayAt(int i) const {
    return {{origin[0][i], origin[1][i], origin[2][i]},
            near[i],
            {direction[0][i], direction[1][i], direction[2][i]},
            far[i]};
  }
  Hit HitAt(int i) const {
    return {instance[i] != Hit::kNothing ? instance[i] : geometry[i],
            triangle[i],
            {weights[0][i], weights[1][i]},
            far[i],
            {raw_normal[0][i], raw_normal[1][i], raw_normal[2][i]}};
  }

  std::array<Lanes<float>, 3> origin;
  Lanes<float> near;
  std::array<Lanes<float>, 3> direction;
  Lanes<float> time;
  Lanes<float> far;  ///< A hit brings it closer.
  std::array<Lanes<uint32_t>, 3> options;
  std::array<Lanes<float>, 3> raw_normal;
  std::array<Lanes<float>, 2> weights;
  Lanes<uint32_t> triangle;
  Lanes<uint32_t> geometry;
  Lanes<uint32_t> instance;
  Lanes<uint32_t> spare;  ///< Some builds of Embree 4 have a further field.
};

/// Refers to a function that says whether a hit stops its ray. Hits come to it in no set order.
class HitFilter {
 public:
  template <typename Stops>
  HitFilter(const Stops& stops)  // NOLINT(google-explicit-constructor): it stands for a lambda.
      : function_(&stops), call_([](const void* function, const Hit& hit) -> bool {
          return (*static_cast<const Stops*>(function))(hit);
        }) {}

  bool operator()(const Hit& hit) const { return call_(function_, hit); }

 private:
  const void* function_;
  bool (*call_)(const void*, const Hit&);
};

/// A snapshot's exact meshes, ready for rays. Its frame has the world's axes and an origin of its
/// own, near which floats are precise. Each mesh keeps its tree, so making one builds only the top
/// level. Immutable.
class RayScene {
 public:
  struct Placement {
    glm::mat3 linear;  ///< With `offset`, from the mesh's frame.
    vec3 offset;
    glm::mat3 raw_normals;
    bool mirrored;
  };

  RayScene(const Snapshot& snapshot, const Eigen::Vector3d& origin);

  /// An origin that serves this eye. Eyes close together usually share one.
  static Eigen::Vector3d OriginFor(const Eigen::Vector3d& eye);

  const Contents& contents() const { return *contents_; }
  const Eigen::Vector3d& origin() const { return origin_; }
  const Surface& surface(uint32_t index) const { return surfaces_[index]; }
  const Placement& placement(uint32_t index) const { return placements_[index]; }

  /// Whether it has no instances, so that raw normals are in its own frame.
  bool flattened() const { return flattened_; }

  /// Points out of the front of the triangle. It is not of unit length.
  vec3 FrontOf(const Hit& hit) const {
    return placements_[hit.surface].raw_normals * hit.raw_normal;
  }

  /// The nearest triangle that stops the ray.
  Hit Intersect(const Ray& ray, HitFilter stops) const;
  /// The nearest of any material, from either side.
  /// Rays with `far` under `near` are skipped. Those that are `coherent` run close together.
  void Intersect(Packet& packet, bool coherent) const;

  /// Tells of every triangle that each of these coherent rays crosses, in no set order.
  void Cross(Packet& packet, const std::function<void(int ray, const Hit& hit)>& visit) const;

  /// Makes `far` -infinity for the rays that meet a plain material or, if not `plain`, any other.
  void Occlude(Packet& packet, bool plain) const;
  bool Occluded(const Ray& ray, HitFilter stops) const;

 private:
  std::shared_ptr<const Contents> contents_;
  const Surface* surfaces_;
  Eigen::Vector3d origin_;
  std::vector<Placement> placements_;
  bool flattened_ = true;
  std::unique_ptr<RTCSceneTy, void (*)(RTCSceneTy*)> tree_;
};

}  // namespace farlight::rays
