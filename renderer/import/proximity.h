// Distances from points to triangles.
#pragma once

#include <Eigen/Geometry>
#include <algorithm>
#include <array>
#include <cstdint>
#include <utility>
#include <vector>

namespace farlight {

/// A triangle in a space of any dimension.
template <typename Vector>
class Facet {
 public:
  Facet(const Vector& a, const Vector& b, const Vector& c)
      : a_(a), ab_(b - a), ac_(c - a), bb_(ab_.dot(ab_)), bc_(ab_.dot(ac_)), cc_(ac_.dot(ac_)) {}

  /// Returns the squared distance, and the nearest point's weights for b and c.
  std::pair<float, Eigen::Vector2f> Nearest(const Vector& point) const {
    const Vector p = point - a_;
    const float pb = p.dot(ab_);
    const float pc = p.dot(ac_);
    const float determinant = bb_ * cc_ - bc_ * bc_;
    const Eigen::Vector2f inside(cc_ * pb - bc_ * pc, bb_ * pc - bc_ * pb);
    const auto along = [](float dot, float length2) {
      return std::clamp(dot / (length2 + 1e-30f), 0.0f, 1.0f);
    };
    Eigen::Vector2f w;
    if (inside.minCoeff() >= 0 && inside.sum() < determinant) {
      w = inside / determinant;
    } else {
      const float t = along(pc - pb - bc_ + bb_, bb_ - 2 * bc_ + cc_);
      const auto excess = [&](const Eigen::Vector2f& x) {
        return x[0] * (x[0] * bb_ + 2 * (x[1] * bc_ - pb)) + x[1] * (x[1] * cc_ - 2 * pc);
      };
      w = {1 - t, t};
      for (const Eigen::Vector2f& other :
           {Eigen::Vector2f(along(pb, bb_), 0), Eigen::Vector2f(0, along(pc, cc_))}) {
        if (excess(other) < excess(w)) w = other;
      }
    }
    return {(p - w[0] * ab_ - w[1] * ac_).squaredNorm(), w};
  }

 private:
  Vector a_, ab_, ac_;
  float bb_, bc_, cc_;
};

/// Tells whether a point lies near a surface.
class Proximity {
 public:
  using Triangle = std::array<Eigen::Vector3f, 3>;

  /// @pre There is a triangle.
  explicit Proximity(std::vector<Triangle> triangles);

  /// `near` starts at 1 and notes where the last point was found, as the next is often close by.
  bool Within(const Eigen::Vector3f& point, float distance2, size_t& near) const;

 private:
  // An implicit binary tree: node i has children 2i and 2i + 1, and the last half are leaves.
  void Build(size_t node);
  bool Search(size_t node, const Eigen::Vector3f& point, float distance2, size_t& near) const;
  std::pair<size_t, size_t> RangeOf(size_t node) const;

  std::vector<Triangle> triangles_;
  std::vector<Eigen::AlignedBox3f> boxes_;
};

}  // namespace farlight
