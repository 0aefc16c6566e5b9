// Half-edge collapses under a rising tolerance. Each removed vertex stays attached to the nearest
// triangle as a sample, so errors are measured against the input and do not pile up (Klein et al.
// 1996).
#include "renderer/import/simplify.h"

#include <tbb/parallel_for.h>
#include <tbb/parallel_invoke.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>
#include <numeric>
#include <utility>

#include "renderer/import/proximity.h"

namespace farlight {
namespace {

using Eigen::Vector3f;
using Vector8f = Eigen::Matrix<float, 8, 1>;

constexpr uint32_t kNone = ~0U;
constexpr float kNever = std::numeric_limits<float>::infinity();
// Lengths are in units of the mesh's diagonal.
constexpr float kFirstTolerance = 1.0f / 8192;
constexpr int kToleranceSteps = 23;  // Of a factor of root 2, up to a quarter.
// Errors are measured at some points only, and may be this much larger between them.
constexpr float kUnprobed = 1.15f;
// A level is kept if it has at most this share of the triangles of the one before.
constexpr float kLevelRatio = 0.8f;
constexpr float kLargeLevelRatio = 0.5f;
constexpr size_t kBlockPoints = 16384;
constexpr size_t kMostBlocks = 16;
constexpr size_t kFewestTriangles = 16;
constexpr size_t kMaxFan = 24;
constexpr size_t kTargetsTried = 3;
// The error that one unit of each change counts as; for the last two, over a unit of area.
constexpr float kSlideWeight = 0.5f;
constexpr float kNormalWeight = 0.25f;
constexpr float kColorWeight = 8;

struct Sample {
  Vector8f place;  // Position, and both texture coordinates scaled to lengths.
  Vector8f look;   // Normal and colour.
  float area = 0;
  uint32_t next = kNone;  // In the list of its triangle or, until it is removed, of its position.
};

struct Triangle {
  std::array<Corner, 3> corners;
  uint32_t samples = kNone;
  bool alive = true;
};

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

struct Point {
  Vector3f position;
  std::vector<uint32_t> triangles;  // Some may be dead.
  uint32_t samples = kNone;
  float blocked_below = 0;  // A squared tolerance under which no collapse of it will pass.
  uint32_t changed_in = 0;  // The last pass that changed its fan.
};

struct Shrinking {
  std::vector<Sample> samples;
  std::vector<Point> points;
  std::vector<Triangle> triangles;
  std::unique_ptr<Proximity> input;
};

// Removes vertices whose fans lie within a range of points. So those of other ranges can work at
// the same time, with the same result in any order.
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

  uint32_t pass() const { return pass_; }
  size_t removed() const { return removed_; }

  // No two neighbours collapse in one pass, which keeps the triangles even.
  void CollapseAll(std::span<const uint32_t> points, float tolerance2) {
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
  }

 private:
  void TryToRemove(uint32_t v, float tolerance2) {
    Point& point = points_[v];
    const bool small = GatherFan(v);
    for (const auto& [u, winding] : neighbours_) {
      if (u < first_ || u >= end_) return;
    }
    point.blocked_below = kNever;
    if (!small) return;
    targets_.clear();
    for (const auto& [u, winding] : neighbours_) {
      const float swept = SweptError2(v, u, tolerance2);
      if (swept <= tolerance2) {
        // Where the surface is flat, the shortest edge goes first.
        targets_.emplace_back(swept + 1e-4f * (points_[u].position - point.position).squaredNorm(),
                              u);
      } else {
        point.blocked_below = std::min(point.blocked_below, swept);
      }
    }
    std::sort(targets_.begin(), targets_.end());
    targets_.resize(std::min(targets_.size(), kTargetsTried));
    for (const auto& [order, u] : targets_) {
      const float error2 = SampleError2(v, u, tolerance2);
      if (error2 <= tolerance2 && MovedFanIsNearInput(tolerance2)) return Collapse(v, u);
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

  // How thick a slab the surface, and how wide a strip its border, sweeps as v moves to u.
  float SweptError2(uint32_t v, uint32_t u, float tolerance2) const {
    const Vector3f& origin = points_[v].position;
    const Vector3f move = points_[u].position - origin;
    float error2 = 0;
    for (const Blade& blade : fan_) {
      if (blade.Has(u)) continue;
      const Vector3f a = points_[blade.corners[1].position].position - origin;
      const Vector3f b = points_[blade.corners[2].position].position - origin;
      const Vector3f before = a.cross(b);
      const Vector3f ma = move.cross(a);
      const Vector3f mb = move.cross(b);
      const Vector3f after = before + ma - mb;
      // A tetrahedron is thinnest across a face or between two opposite edges.
      const float widest2 =
          std::max({before.squaredNorm(), after.squaredNorm(), ma.squaredNorm(), mb.squaredNorm(),
                    (ma - mb).squaredNorm(), (before + ma).squaredNorm(),
                    (before - mb).squaredNorm(), 1e-36f});
      const float volume = before.dot(move);
      error2 = std::max(error2, volume * volume / widest2);
      if (before.dot(after) <= 0) error2 = std::max(error2, 4 * Width2(a - move, b - move));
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
      facets_.emplace_back(PlaceOf(blade.corners[0]), PlaceOf(blade.corners[1]),
                           PlaceOf(blade.corners[2]));
    }
  }

  // Finds each sample of the fan a home in the moved fan. Stops once past the tolerance.
  float SampleError2(uint32_t v, uint32_t u, float tolerance2) {
    MoveFan(u);
    homes_.clear();
    last_home_ = 0;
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
    std::pair best(kNever, 0.0f);
    // Samples that come together tend to share a home.
    for (size_t tried = 0, i = last_home_; tried < facets_.size();
         ++tried, i = i + 1 < facets_.size() ? i + 1 : 0) {
      const auto [distance2, w] = facets_[i].Nearest(sample.place);
      if (distance2 >= best.first + best.second) continue;
      const auto& c = moved_[i].corners;
      const Vector8f look = (1 - w.sum()) * samples_[c[0].attributes].look +
                            w[0] * samples_[c[1].attributes].look +
                            w[1] * samples_[c[2].attributes].look;
      const float shading2 = sample.area * (look - sample.look).squaredNorm();
      if (distance2 + shading2 >= best.first + best.second) continue;
      best = {distance2, shading2};
      last_home_ = i;
      const bool over_it = w.minCoeff() > 0 && w.sum() < 0.999f;
      if (over_it && distance2 < tolerance2 && shading2 < 0.01f * tolerance2) break;
    }
    homes_.emplace_back(s, moved_[last_home_].triangle);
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

  void Collapse(uint32_t v, uint32_t u) {
    for (const Blade& blade : fan_) triangles_[blade.triangle] = {blade.corners, kNone, false};
    for (const Blade& blade : moved_) {
      triangles_[blade.triangle] = {blade.corners, kNone, true};
      points_[u].triangles.push_back(blade.triangle);
    }
    removed_ += fan_.size() - moved_.size();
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
  size_t near_ = 1;
  std::vector<uint32_t> changed_;

  // About the vertex in hand.
  std::vector<Blade> fan_;
  std::vector<std::pair<uint32_t, int>> neighbours_;  // With edges out less edges in: 0 inside.
  std::vector<std::pair<float, uint32_t>> targets_;
  size_t last_home_ = 0;
  std::vector<Blade> moved_;
  std::vector<Facet<Vector8f>> facets_;
  std::vector<std::pair<uint32_t, uint32_t>> homes_;  // (sample, triangle).
};

class Simplifier {
 public:
  Simplifier(std::span<const Vertex> vertices, std::span<const uint32_t> weld,
             std::span<const uint32_t> indices) {
    Eigen::AlignedBox3f box;
    for (const Vertex& vertex : vertices) box.extend(Vector3f(vertex.position.data()));
    diagonal_ = std::max(box.diagonal().norm(), 1e-20f);
    std::vector<uint32_t> point_of(vertices.size());
    for (uint32_t i = 0; i < vertices.size(); ++i) {
      point_of[i] = weld[i] == i ? points_.size() : point_of[weld[i]];
      if (weld[i] != i) continue;
      points_.push_back({(Vector3f(vertices[i].position.data()) - box.center()) / diagonal_});
      vertex_of_point_.push_back(i);
    }
    alive_ = indices.size() / 3;
    triangles_.resize(alive_);
    std::vector<Proximity::Triangle> input(alive_);
    for (uint32_t i = 0; i < indices.size(); ++i) {
      Point& point = points_[point_of[indices[i]]];
      input[i / 3][i % 3] = point.position;
      if (point.triangles.empty()) point.triangles.reserve(10);
      point.triangles.push_back(i / 3);
    }
    std::vector<float> areas(vertices.size());
    for (uint32_t i = 0; i < indices.size(); ++i) {
      const auto& [a, b, c] = input[i / 3];
      areas[indices[i]] += (b - a).cross(c - a).norm() / 6;
    }
    tbb::parallel_invoke(
        [&] { mesh_.input = std::make_unique<Proximity>(std::move(input)); },
        [&] {
          std::vector<uint32_t> sample_of(vertices.size());
          for (uint32_t i = 0; i < vertices.size(); ++i)
            sample_of[i] = AddSample(vertices[i], i, areas[i], points_[point_of[i]]);
          for (uint32_t i = 0; i < indices.size(); ++i)
            triangles_[i / 3].corners[i % 3] = {point_of[indices[i]], sample_of[indices[i]]};
          ScaleCoordinates();
        });
  }

  std::vector<SimplifiedLevel> Run() {
    std::vector<SimplifiedLevel> levels;
    std::vector<uint32_t> remaining(points_.size());
    std::iota(remaining.begin(), remaining.end(), 0);
    size_t kept = alive_;
    float tolerance = kFirstTolerance;
    for (int step = 0; step < kToleranceSteps && kept > kFewestTriangles; ++step) {
      std::erase_if(remaining, [&](uint32_t i) { return points_[i].triangles.empty(); });
      const size_t blocks = std::min(remaining.size() / kBlockPoints, kMostBlocks);
      if (blocks > 1) CollapseIn(blocks, remaining, tolerance * tolerance);
      CollapseIn(1, remaining, tolerance * tolerance);
      const float ratio = alive_ > kManyTriangles ? kLargeLevelRatio : kLevelRatio;
      if (static_cast<float>(alive_) <= ratio * static_cast<float>(kept)) {
        kept = alive_;
        levels.push_back({Corners(), kUnprobed * tolerance * diagonal_});
      }
      tolerance *= std::numbers::sqrt2_v<float>;
    }
    return levels;
  }

 private:
  // Vertices of one point that look alike share a sample, as those of small flat faces do.
  uint32_t AddSample(const Vertex& vertex, uint32_t index, float area, Point& point) {
    Sample sample{.area = area};
    sample.place << point.position, vertex.uv0[0], vertex.uv0[1], vertex.uv1[0], vertex.uv1[1], 0;
    sample.look << Vector3f(vertex.normal.data()) * kNormalWeight,
        Eigen::Vector4<uint16_t>(vertex.color.data()).cast<float>() * (kColorWeight / 0xffff), 0;
    uint32_t other = point.samples;
    for (size_t tried = 0; other != kNone && tried < kMaxFan;
         ++tried, other = samples_[other].next) {
      Sample& alike = samples_[other];
      if (alike.place != sample.place ||
          (alike.area + area) * (alike.look - sample.look).squaredNorm() >
              kFirstTolerance * kFirstTolerance)
        continue;
      alike.area += area;
      return other;
    }
    sample.next = std::exchange(point.samples, samples_.size());
    samples_.push_back(sample);
    vertex_of_sample_.push_back(index);
    return point.samples;
  }

  // By their mean density.
  void ScaleCoordinates() {
    double area = 0;
    std::array<double, 2> uv_area{};
    for (const Triangle& triangle : triangles_) {
      const auto& [a, b, c] = triangle.corners;
      const Vector8f e = samples_[b.attributes].place - samples_[a.attributes].place;
      const Vector8f f = samples_[c.attributes].place - samples_[a.attributes].place;
      area += e.head<3>().cross(f.head<3>()).norm() / 2;
      uv_area[0] += std::abs(e[3] * f[4] - e[4] * f[3]) / 2;
      uv_area[1] += std::abs(e[5] * f[6] - e[6] * f[5]) / 2;
    }
    for (const int set : {0, 1}) {
      // Coordinates with no area pick texels from a palette, where any slide shows.
      const double scale = kSlideWeight * std::sqrt(area / std::max(uv_area[set], 1e-4));
      for (Sample& sample : samples_) {
        sample.place.segment<2>(3 + 2 * set) *= static_cast<float>(scale);
      }
    }
  }

  void CollapseIn(size_t blocks, std::span<const uint32_t> points, float tolerance2) {
    std::vector<std::pair<uint32_t, size_t>> results(blocks);
    tbb::parallel_for(size_t{0}, blocks, [&](size_t i) {
      const size_t first = i * points.size() / blocks;
      const auto own = points.subspan(first, (i + 1) * points.size() / blocks - first);
      Collapser collapser(mesh_, own.front(), own.back() + 1, pass_);
      collapser.CollapseAll(own, tolerance2);
      results[i] = {collapser.pass(), collapser.removed()};
    });
    for (const auto& [pass, removed] : results) {
      pass_ = std::max(pass_, pass);
      alive_ -= removed;
    }
  }

  std::vector<Corner> Corners() const {
    std::vector<Corner> corners;
    corners.reserve(3 * alive_);
    for (const Triangle& triangle : triangles_) {
      if (!triangle.alive) continue;
      for (const auto [point, sample] : triangle.corners)
        corners.push_back({vertex_of_point_[point], vertex_of_sample_[sample]});
    }
    return corners;
  }

  Shrinking mesh_;
  std::vector<Sample>& samples_ = mesh_.samples;
  std::vector<Point>& points_ = mesh_.points;
  std::vector<Triangle>& triangles_ = mesh_.triangles;
  std::vector<uint32_t> vertex_of_point_;
  std::vector<uint32_t> vertex_of_sample_;
  size_t alive_ = 0;
  float diagonal_ = 1;
  uint32_t pass_ = 0;
};

}  // namespace

std::vector<SimplifiedLevel> Simplify(std::span<const Vertex> vertices,
                                      std::span<const uint32_t> weld,
                                      std::span<const uint32_t> indices) {
  return Simplifier(vertices, weld, indices).Run();
}

}  // namespace farlight
