#include "renderer/import/simplify.h"

#include <tbb/parallel_for.h>
#include <tbb/parallel_invoke.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>
#include <utility>

#include "renderer/import/collapser.h"

namespace farlight {
namespace {

using collapse::kMaxFan, collapse::kNone, collapse::Point, collapse::Sample, collapse::Triangle,
    collapse::Vector8f;
using Eigen::Vector3f;

// Lengths are in units of the mesh's diagonal.
constexpr float kFirstTolerance = 1.0f / 8192;
constexpr int kToleranceSteps = 23;  // Of a factor of root 2, up to a quarter.
// Errors are measured at some points only, and may be this much larger between them.
constexpr float kUnprobed = 1.15f;
// A large mesh is measured against what was left of it this many steps before.
constexpr int kThinningLag = 6;
// Of the tolerance: samples at one place that differ by less are merged.
constexpr float kMergedShare = 0.5f;
// A level is kept if it has at most this share of the triangles of the one before.
constexpr float kLevelRatio = 0.8f;
constexpr float kLargeLevelRatio = 0.5f;
constexpr size_t kBlockPoints = 16384;
constexpr size_t kMostBlocks = 16;
constexpr size_t kFewestTriangles = 16;
// The error that one unit of each change counts as; for the last two, over a unit of area.
constexpr float kSlideWeight = 0.5f;
constexpr float kNormalWeight = 0.25f;
constexpr float kColorWeight = 8;

bool Absorb(Sample& kept, const Sample& other, float tolerance) {
  if (kept.place != other.place ||
      (kept.area + other.area) * (kept.look - other.look).squaredNorm() > tolerance * tolerance)
    return false;
  kept.area += other.area;
  return true;
}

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
        [&] { mesh_.input = std::make_unique<Proximity>(input); },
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
    std::vector<uint32_t> last_passes;  // Of each step.
    size_t kept = alive_;
    float tolerance = kFirstTolerance;
    for (int step = 0; step < kToleranceSteps && kept > kFewestTriangles; ++step) {
      const bool thin = triangles_.size() > kManyTriangles && step >= kThinningLag;
      if (thin) DropSamples(last_passes[step - kThinningLag]);
      if (samples_.size() > 2 * points_.size()) MergeSamples(kMergedShare * tolerance);
      std::erase_if(remaining, [&](uint32_t i) { return points_[i].triangles.empty(); });
      const size_t blocks = std::min(remaining.size() / kBlockPoints, kMostBlocks);
      if (blocks > 1) CollapseIn(blocks, remaining, tolerance * tolerance);
      CollapseIn(1, remaining, tolerance * tolerance);
      last_passes.push_back(pass_);
      const float ratio = alive_ > kManyTriangles ? kLargeLevelRatio : kLevelRatio;
      if (static_cast<float>(alive_) <= ratio * static_cast<float>(kept)) {
        kept = alive_;
        levels.push_back({Corners(), kUnprobed * tolerance * diagonal_ *
                                         (thin ? 1 + std::exp2(-0.5f * kThinningLag) : 1)});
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
      if (Absorb(samples_[other], sample, kFirstTolerance)) return other;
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
        mesh_.textured = mesh_.textured || !sample.place.segment<2>(3 + 2 * set).isZero(0);
      }
    }
  }

  // A removed vertex of a faceted mesh leaves a sample for each face, which soon count as one.
  void MergeSamples(float tolerance) {
    tbb::parallel_for(size_t{0}, triangles_.size(), [&](size_t t) {
      for (uint32_t s = triangles_[t].samples; s != kNone; s = samples_[s].next) {
        uint32_t& next = samples_[s].next;
        while (next != kNone && Absorb(samples_[s], samples_[next], tolerance))
          next = samples_[next].next;
      }
    });
  }

  // Drops the samples of vertices that were gone by that pass. The rest take over their area.
  void DropSamples(uint32_t pass) {
    tbb::parallel_for(size_t{0}, triangles_.size(), [&](size_t t) {
      float whole = 0;
      float left = 0;
      for (uint32_t* link = &triangles_[t].samples; *link != kNone;) {
        Sample& sample = samples_[*link];
        whole += sample.area;
        if (sample.removed_in <= pass) {
          *link = sample.next;
        } else {
          left += sample.area;
          link = &sample.next;
        }
      }
      for (uint32_t s = triangles_[t].samples; s != kNone && left > 0; s = samples_[s].next)
        samples_[s].area *= whole / left;
    });
  }

  void CollapseIn(size_t blocks, std::span<const uint32_t> points, float tolerance2) {
    std::vector<collapse::Progress> results(blocks);
    tbb::parallel_for(size_t{0}, blocks, [&](size_t i) {
      const size_t first = i * points.size() / blocks;
      const auto own = points.subspan(first, (i + 1) * points.size() / blocks - first);
      results[i] = collapse::CollapseAll(mesh_, own, tolerance2, pass_);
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

  collapse::Shrinking mesh_;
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
