#include "renderer/import/collapser.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <tuple>
#include <utility>

namespace farlight::collapse {
namespace {

constexpr float kNever = std::numeric_limits<float>::infinity();
constexpr size_t kTargetsTried = 3;

// A triangle of the fan that is being collapsed, turned so that corner 0 is the one that moves.
struct Blade {
  uint32_t triangle = 0;
  std::array<Corner, 3> corners;

  bool Has(uint32_t position) const {
    return corners[1].position == position || corners[2].position == position;
  }
};

// The squared least width of the triangle with edges e and f from one corner.
float Width2(const Vector3f& e, const Vector3f& f) {
  return e.cross(f).squaredNorm() /
         std::max({e.squaredNorm(), f.squaredNorm(), (e - f).squaredNorm(), 1e-30f});
}

// Deals the vectors of `blades` into lanes. The last may be there more than once.
template <size_t kAxes, typename VectorOf>
FourVectors<kAxes> Deal(const std::vector<Blade>& blades, size_t first, const VectorOf& vector_of) {
  const auto at = [&](size_t i) {
    return vector_of(blades[std::min(first + i, blades.size() - 1)]);
  };
  const std::array vectors{at(0), at(1), at(2), at(3)};
  FourVectors<kAxes> lanes;
#pragma GCC unroll 8
  for (size_t axis = 0; axis < kAxes; ++axis)
    lanes[axis] = Four(vectors[0].data()[axis], vectors[1].data()[axis], vectors[2].data()[axis],
                       vectors[3].data()[axis]);
  return lanes;
}

// Only the first `kAxes` of each place count.
template <size_t kAxes>
class Collapser {
 public:
  Collapser(Shrinking& mesh, size_t first, size_t end, uint32_t last_pass)
      : samples_(mesh.samples),
        points_(mesh.points),
        triangles_(mesh.triangles),
        input_(*mesh.input),
        first_(first),
        end_(end),
        pass_(last_pass) {}

  // No two neighbours collapse in one pass, which keeps the triangles even.
  Progress Run(std::span<const uint32_t> points, float tolerance2) {
    for (std::vector<uint32_t> waiting(points.begin(), points.end()); !waiting.empty();) {
      ++pass_;
      changed_.clear();
      for (const uint32_t v : waiting) {
        if (points_[v].changed_in != pass_ && points_[v].blocked_below <= tolerance2) {
          TryToRemove(v, tolerance2);
        }
      }
      waiting = changed_;
      std::sort(waiting.begin(), waiting.end());
    }
    return {pass_, removed_};
  }

 private:
  [[gnu::flatten]] void TryToRemove(uint32_t v, float tolerance2) {
    Point& point = points_[v];
    const bool small = GatherFan(v);
    for (const auto& [u, winding] : neighbours_) {
      if (u < first_ || u >= end_) return;
    }
    point.blocked_below = kNever;
    if (!small) return;
    GatherRims(point.position);
    targets_.clear();
    for (const auto& [u, winding] : neighbours_) {
      const float swept = SweptError2(v, u, tolerance2);
      if (swept <= tolerance2) {
        // Where the surface is flat, the shortest edge goes first.
        targets_.emplace_back(swept + 1e-4f * (points_[u].position - point.position).squaredNorm(),
                              u, swept);
      } else {
        point.blocked_below = std::min(point.blocked_below, swept);
      }
    }
    std::sort(targets_.begin(), targets_.end());
    targets_.resize(std::min(targets_.size(), kTargetsTried));
    float old_gap = 0;
    for (const Blade& blade : fan_) old_gap = std::max(old_gap, triangles_[blade.triangle].gap);
    for (const auto& [order, u, swept2] : targets_) {
      const float error2 = SampleError2(v, u, tolerance2);
      // What is swept may lie in two layers.
      const float gap = old_gap + 2 * std::sqrt(swept2);
      if (error2 <= tolerance2 && (gap * gap <= tolerance2 || MovedFanIsNearInput(tolerance2)))
        return Collapse(v, u, std::min(gap, std::sqrt(tolerance2)));
      point.blocked_below = std::min(point.blocked_below, std::max(error2, 1.01f * tolerance2));
    }
  }

  bool GatherFan(uint32_t v) {
    std::erase_if(points_[v].triangles, [&](uint32_t t) { return !triangles_[t].alive; });
    fan_.clear();
    neighbours_.clear();
    if (points_[v].triangles.size() > kMaxFan) return false;
    for (const uint32_t t : points_[v].triangles) {
      const auto& c = triangles_[t].corners;
      const int i = c[0].position == v ? 0 : c[1].position == v ? 1 : 2;
      fan_.push_back({t, {c[i], c[(i + 1) % 3], c[(i + 2) % 3]}});
      for (const int side : {1, 2}) {
        const uint32_t u = fan_.back().corners[side].position;
        auto known = std::find_if(neighbours_.begin(), neighbours_.end(),
                                  [&](const auto& entry) { return entry.first == u; });
        if (known == neighbours_.end()) known = neighbours_.insert(known, {u, 0});
        known->second += side == 1 ? 1 : -1;
      }
    }
    return true;
  }

  void GatherRims(const Vector3f& origin) {
    rims_.clear();
    for (size_t first = 0; first < fan_.size(); first += 4) {
      const auto spokes = [&](int side) {
        return Less(Deal<3>(fan_, first,
                            [&](const Blade& blade) {
                              return points_[blade.corners[side].position].position;
                            }),
                    Repeated<3>(origin.data()));
      };
      const FourVectors<3> a = spokes(1);
      const FourVectors<3> b = spokes(2);
      rims_.push_back({a, b, Cross(a, b)});
    }
  }

  // How thick a slab the surface, and how wide a strip its border, sweeps as v moves to u.
  float SweptError2(uint32_t v, uint32_t u, float tolerance2) const {
    const Vector3f& origin = points_[v].position;
    const Vector3f move = points_[u].position - origin;
    float error2 = 0;
    const FourVectors<3> moves = Repeated<3>(move.data());
    for (const auto& [a, b, before] : rims_) {
      const FourVectors<3> ma = Cross(moves, a);
      const FourVectors<3> mb = Cross(moves, b);
      const FourVectors<3> across = Less(mb, ma);
      const FourVectors<3> after = Less(before, across);
      const auto length2 = [](const FourVectors<3>& x) { return Dot(x, x); };
      // A tetrahedron is thinnest across a face or between two opposite edges.
      const Four widest2 = length2(before)
                               .max(length2(after))
                               .max(length2(ma))
                               .max(length2(mb))
                               .max(length2(across))
                               .max(length2(Less(before, Cross(a, moves))))
                               .max(length2(Less(before, mb)))
                               .max(1e-36f);
      const Four longest2 =
          length2(Less(a, moves)).max(length2(Less(b, moves))).max(length2(Less(a, b))).max(1e-30f);
      // The triangles that vanish sweep nothing, and have no width.
      const Four turned2 =
          WhereLess(Four::Zero(), Dot(before, after), Four::Zero(), 4 * length2(after) / longest2);
      error2 = std::max(error2, (Dot(before, moves).square() / widest2).max(turned2).maxCoeff());
      if (error2 > tolerance2) return error2;
    }
    for (const auto& [other, winding] : neighbours_) {
      if (winding != 0) error2 = std::max(error2, Width2(move, points_[other].position - origin));
    }
    return error2;
  }

  Vector8f PlaceOf(Corner corner) const {
    Vector8f place = samples_[corner.attributes].place;
    place.head<3>() = points_[corner.position].position;
    return place;
  }

  // Builds the fan as it would be with v at u. A corner takes u's attributes from its own side of
  // any seam, and keeps v's if that side does not reach u.
  void MoveFan(uint32_t u) {
    moved_.clear();
    facets_.clear();
    for (Blade blade : fan_) {
      if (blade.Has(u)) continue;
      for (const Blade& lost : fan_) {
        if (!lost.Has(u) || lost.corners[0].attributes != blade.corners[0].attributes) continue;
        blade.corners[0] = lost.corners[lost.corners[1].position == u ? 1 : 2];
        break;
      }
      blade.corners[0].position = u;
      moved_.push_back(blade);
    }
    for (size_t first = 0; first < moved_.size(); first += 4) {
      const auto places = [&](int k) {
        return Deal<kAxes>(moved_, first,
                           [&](const Blade& blade) { return PlaceOf(blade.corners[k]); });
      };
      facets_.emplace_back(places(0), places(1), places(2));
    }
  }

  // Finds each sample of the fan a home in the moved fan. Stops once past the tolerance.
  float SampleError2(uint32_t v, uint32_t u, float tolerance2) {
    MoveFan(u);
    homes_.clear();
    if (moved_.empty()) return kNever;
    float distance2 = 0;
    float shading2 = 0;
    for (size_t list = 0; list <= fan_.size(); ++list) {
      uint32_t s = list == 0 ? points_[v].samples : triangles_[fan_[list - 1].triangle].samples;
      for (; s != kNone; s = samples_[s].next) {
        const auto [distance, shading] = Rehome(s, tolerance2);
        distance2 = std::max(distance2, distance);
        shading2 += shading;
        if (std::max(distance2, shading2) > tolerance2) return std::max(distance2, shading2);
      }
    }
    return std::max(distance2, shading2);
  }

  // Returns the squared errors of place and of look at the sample's new home.
  std::pair<float, float> Rehome(uint32_t s, float tolerance2) {
    const Sample& sample = samples_[s];
    std::array<NearestPoints, kMaxFan / 4> nearest;
    Four least = Four::Constant(kNever);
    Four where = Four::Zero();
    for (size_t k = 0; k < facets_.size(); ++k) {
      nearest[k] = facets_[k].Nearest(sample.place.data());
      where = WhereLess(nearest[k].distance2, least, Four(0, 1, 2, 3) + static_cast<float>(4 * k),
                        where);
      least = least.min(nearest[k].distance2);
    }
    const auto errors_in = [&](size_t i) {
      const auto& [distance2, b, c] = nearest[i / 4];
      const auto lane = static_cast<int>(i % 4);
      const auto look = [&](int k) -> const Vector8f& {
        return samples_[moved_[i].corners[k].attributes].look;
      };
      const Vector8f mixed =
          (1 - b[lane] - c[lane]) * look(0) + b[lane] * look(1) + c[lane] * look(2);
      return std::pair(distance2[lane], sample.area * (mixed - sample.look).squaredNorm());
    };
    auto home = static_cast<size_t>(
        WhereLess(Four::Constant(least.minCoeff()), least, Four::Constant(moved_.size() - 1), where)
            .minCoeff());
    std::pair best = errors_in(home);
    // By a seam, one that is a little farther may look more like it.
    for (size_t i = 0; i < moved_.size() && best.second > 0.01f * tolerance2; ++i) {
      if (i == home ||
          nearest[i / 4].distance2[static_cast<int>(i % 4)] >= best.first + best.second)
        continue;
      if (const std::pair other = errors_in(i);
          other.first + other.second < best.first + best.second) {
        best = other;
        home = i;
      }
    }
    homes_.emplace_back(s, moved_[home].triangle);
    return best;
  }

  // Samples find a surface that has moved away, but not one that bridges a hollow.
  bool MovedFanIsNearInput(float tolerance2) {
    return std::all_of(moved_.begin(), moved_.end(), [&](const Blade& blade) {
      const auto at = [&](int k) { return points_[blade.corners[k].position].position; };
      return input_.Within((at(0) + at(1) + at(2)) / 3, tolerance2, near_) &&
             input_.Within((2 * at(0) + at(1)) / 3, tolerance2, near_) &&
             input_.Within((at(0) + 2 * at(1)) / 3, tolerance2, near_);
    });
  }

  void Collapse(uint32_t v, uint32_t u, float gap) {
    for (const Blade& blade : fan_) triangles_[blade.triangle] = {blade.corners, kNone, false};
    for (const Blade& blade : moved_) {
      triangles_[blade.triangle] = {blade.corners, kNone, true, gap};
      points_[u].triangles.push_back(blade.triangle);
    }
    removed_ += fan_.size() - moved_.size();
    for (uint32_t s = points_[v].samples; s != kNone; s = samples_[s].next)
      samples_[s].removed_in = pass_;
    for (const auto& [s, home] : homes_)
      samples_[s].next = std::exchange(triangles_[home].samples, s);
    points_[v].triangles = {};
    for (const auto& [other, winding] : neighbours_) {
      points_[other].blocked_below = 0;
      if (std::exchange(points_[other].changed_in, pass_) != pass_) changed_.push_back(other);
    }
  }

  std::vector<Sample>& samples_;
  std::vector<Point>& points_;
  std::vector<Triangle>& triangles_;
  const Proximity& input_;
  size_t first_;
  size_t end_;
  uint32_t pass_;
  size_t removed_ = 0;
  size_t near_ = 0;
  std::vector<uint32_t> changed_;

  // About the vertex in hand.
  std::vector<Blade> fan_;
  std::vector<std::pair<uint32_t, int>> neighbours_;  // With edges out less edges in: 0 inside.
  std::vector<std::tuple<float, uint32_t, float>> targets_;  // (order, point, swept error).
  std::vector<std::array<FourVectors<3>, 3>>
      rims_;  // Of the fan: its two spokes, and their product.
  std::vector<Blade> moved_;
  std::vector<Facets<kAxes>> facets_;
  std::vector<std::pair<uint32_t, uint32_t>> homes_;  // (sample, triangle).
};

}  // namespace

Progress CollapseAll(Shrinking& mesh, std::span<const uint32_t> points, float tolerance2,
                     uint32_t last_pass) {
  const size_t end = points.back() + 1;
  return mesh.textured ? Collapser<7>(mesh, points.front(), end, last_pass).Run(points, tolerance2)
                       : Collapser<3>(mesh, points.front(), end, last_pass).Run(points, tolerance2);
}

}  // namespace farlight::collapse
