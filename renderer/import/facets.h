// Distances from a point to four triangles at once.
#pragma once

#include <Eigen/Core>
#include <array>

namespace farlight {

using Four = Eigen::Array4f;

/// Four vectors, with a lane for each.
template <size_t kAxes>
using FourVectors = std::array<Four, kAxes>;

template <size_t kAxes>
[[gnu::always_inline]] inline FourVectors<kAxes> Less(const FourVectors<kAxes>& a,
                                                      const FourVectors<kAxes>& b) {
  FourVectors<kAxes> difference;
#pragma GCC unroll 8
  for (size_t i = 0; i < kAxes; ++i) difference[i] = a[i] - b[i];
  return difference;
}

template <size_t kAxes>
[[gnu::always_inline]] inline Four Dot(const FourVectors<kAxes>& a, const FourVectors<kAxes>& b) {
  Four sum = a[0] * b[0];
#pragma GCC unroll 8
  for (size_t i = 1; i < kAxes; ++i) sum += a[i] * b[i];
  return sum;
}

[[gnu::always_inline]] inline FourVectors<3> Cross(const FourVectors<3>& a,
                                                   const FourVectors<3>& b) {
  return {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
}

/// The same vector in each lane.
template <size_t kAxes>
[[gnu::always_inline]] inline FourVectors<kAxes> Repeated(const float* vector) {
  FourVectors<kAxes> lanes;
#pragma GCC unroll 8
  for (size_t i = 0; i < kAxes; ++i) lanes[i] = Four::Constant(vector[i]);
  return lanes;
}

/// `then` where a < b. Eigen's own select has a branch for each lane.
[[gnu::always_inline]] inline Four WhereLess(const Four& a, const Four& b, const Four& then,
                                             const Four& otherwise) {
  using Lanes = float __attribute__((vector_size(16), may_alias));
  const auto lanes = [](const Four& x) { return *reinterpret_cast<const Lanes*>(x.data()); };
  Four result;
  *reinterpret_cast<Lanes*>(result.data()) = lanes(a) < lanes(b) ? lanes(then) : lanes(otherwise);
  return result;
}

struct NearestPoints {
  Four distance2;
  Four b;  ///< The weight of the second corner.
  Four c;
};

/// Four triangles in a space of any dimension.
template <size_t kAxes>
class Facets {
 public:
  using Vectors = FourVectors<kAxes>;

  [[gnu::always_inline]] Facets(const Vectors& a, const Vectors& b, const Vectors& c)
      : a_(a),
        ab_(Less(b, a)),
        ac_(Less(c, a)),
        bb_(Dot(ab_, ab_)),
        bc_(Dot(ab_, ac_)),
        cc_(Dot(ac_, ac_)) {}

  [[gnu::always_inline]] NearestPoints Nearest(const float* point) const {
    Vectors p = Less(Repeated<kAxes>(point), a_);
    const Four pb = Dot(p, ab_);
    const Four pc = Dot(p, ac_);
    const Four zero = Four::Zero();
    const auto along = [](const Four& dot, const Four& length2) -> Four {
      return (dot / (length2 + 1e-30f)).max(0.0f).min(1.0f);
    };
    // The nearest on each edge, and then inside.
    Four c = along(pc - pb - bc_ + bb_, bb_ - 2 * bc_ + cc_);
    Four b = 1 - c;
    const Four on_bc = b * (b * bb_ + 2 * (c * bc_ - pb)) + c * (c * cc_ - 2 * pc);
    const Four only_b = along(pb, bb_);
    const Four only_c = along(pc, cc_);
    const Four on_ab = only_b * (only_b * bb_ - 2 * pb);
    const Four on_ac = only_c * (only_c * cc_ - 2 * pc);
    b = WhereLess(on_ab.min(on_ac), on_bc, WhereLess(on_ab, on_ac, only_b, zero), b);
    c = WhereLess(on_ab.min(on_ac), on_bc, WhereLess(on_ab, on_ac, zero, only_c), c);
    const Four determinant = bb_ * cc_ - bc_ * bc_;
    const Four inner_b = cc_ * pb - bc_ * pc;
    const Four inner_c = bb_ * pc - bc_ * pb;
    const Four margin = inner_b.min(inner_c).min(determinant - inner_b - inner_c);
    b = WhereLess(zero, margin, inner_b / determinant, b);
    c = WhereLess(zero, margin, inner_c / determinant, c);
#pragma GCC unroll 8
    for (size_t i = 0; i < kAxes; ++i) p[i] -= b * ab_[i] + c * ac_[i];
    return {Dot(p, p), b, c};
  }

 private:
  Vectors a_, ab_, ac_;
  Four bb_, bc_, cc_;
};

}  // namespace farlight
