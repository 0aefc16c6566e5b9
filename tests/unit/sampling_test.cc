// Each sampler's directions against the density that it claims, by Pearson's chi-square test.
#include "renderer/core/files.h"
#include "renderer/import/prepare_environment.h"
#include "renderer/scene/scene.h"
#include "renderer/trace/scene_emitters.h"
#include "renderer/trace/stage.h"
#include "renderer/trace/wide/bsdf.h"
#include "renderer/trace/wide/light_choice.h"
#include "renderer/trace/wide/sky_light.h"
#include "tests/support/fixtures.h"

namespace farlight::test {
namespace {

using wide::Float, wide::kLanes;

const wide::Mask kAll = wide::Mask{} - 1;

// Independent numbers, as the test assumes; the tracer's own are spread more evenly.
wide::Draws Independent(Random& random) {
  std::array<Float, 4> u{};
  for (Float& each : u) {
    for (int lane = 0; lane < kLanes; ++lane)
      each.v[lane] = static_cast<float>(random.engine()() >> 8) * 0x1p-24f;
  }
  return {{u[0], u[1]}, u[2], u[3]};
}

// How many standard deviations chi-square lies above its mean. Rare cells are pooled.
double Surprise(const std::vector<double>& seen, const std::vector<double>& expected) {
  double sum = 0;
  double cells = 1;
  std::pair<double, double> pool{0, 0};
  for (size_t i = 0; i < seen.size(); ++i) {
    if (expected[i] < 10) {
      pool = {pool.first + seen[i], pool.second + expected[i]};
    } else {
      sum += std::pow(seen[i] - expected[i], 2) / expected[i];
      ++cells;
    }
  }
  sum += std::pow(pool.first - pool.second, 2) / std::max(pool.second, 10.0);
  EXPECT_GT(cells, 4);
  return (sum - cells) / std::sqrt(2 * cells);
}

// `sample` gives zero where it gives no direction.
double SurpriseOnSphere(const std::function<wide::vec3(const wide::Draws&)>& sample,
                        const std::function<Float(const wide::vec3&)>& density) {
  constexpr int kRows = 16;
  constexpr int kColumns = 32;
  constexpr int kFine = 36;
  constexpr int kSamples = 40'000;
  const auto cell = [](glm::vec3 d) {
    return std::clamp(static_cast<int>((d.z + 1) / 2 * kRows), 0, kRows - 1) * kColumns +
           std::min(static_cast<int>((std::atan2(d.y, d.x) / (2 * pi) + 0.5) * kColumns),
                    kColumns - 1);
  };
  std::vector<double> seen(size_t{kRows} * kColumns);
  std::vector<double> expected = seen;
  Random random(22);
  for (int i = 0; i < kSamples; i += kLanes) {
    const wide::vec3 d = sample(Independent(random));
    wide::ForEach(dot(d, d) > 0.5f, [&](int lane) { ++seen[cell(d[lane])]; });
  }
  for (int row = 0; row < kRows * kFine; ++row) {
    const Float z = (static_cast<float>(row) + 0.5f) / (kRows * kFine) * 2 - 1;
    for (int column = 0; column < kColumns * kFine; column += kLanes) {
      const Float turns = (wide::ToFloat(wide::kLaneNumbers + column) + 0.5f) / (kColumns * kFine);
      const Float each = density({wide::OnCircle(turns) * sqrt(1 - z * z), z});
      for (int lane = 0; lane < kLanes; ++lane)
        expected[row / kFine * kColumns + (column / kFine + kColumns / 2) % kColumns] +=
            each[lane] * kSamples * 4 * pi / (kRows * kColumns * kFine * kFine);
    }
  }
  return Surprise(seen, expected);
}

constexpr double kTooSurprising = 4;

const trace::Stage& EmptyStage() {
  static const trace::Stage kStage(*Scene().TakeSnapshot(), Eigen::Isometry3d::Identity());
  return kStage;
}

wide::Bsdf MakeBsdf(float metallic, float roughness, const wide::GlassPart& glass,
                    const wide::vec3& v) {
  return {EmptyStage().albedos, {wide::vec3(0.8f), metallic, roughness, 1}, glass, {0, 0, 1}, v};
}

TEST(Sampling, TheTestItselfSeesAWrongDensity) {
  const auto sample = [](const wide::Draws& u) { return wide::ByCosine(u.pair); };
  EXPECT_LT(SurpriseOnSphere(sample, [](const wide::vec3& d) { return max(d.z, 0) / trace::kPi; }),
            kTooSurprising);
  EXPECT_GT(SurpriseOnSphere(sample,
                             [](const wide::vec3& d) {
                               return Select(d.z > 0, (0.9f * d.z + 0.05f) / trace::kPi, 0);
                             }),
            kTooSurprising);
}

TEST(Sampling, EveryLobeOfTheBsdf) {
  const std::vector<std::pair<float, wide::GlassPart>> materials{{0, {}},
                                                                 {1, {}},
                                                                 {0, {1, 1.5f}},
                                                                 {0, {1, 1 / 1.5f}},
                                                                 {0, {1, 1.5f, kAll}},
                                                                 {0.3f, {0.4f, 1.33f}}};
  for (size_t i = 0; i < materials.size(); ++i) {
    for (const auto& [roughness, cosine] : {std::pair{0.5f, 0.8f}, {0.9f, 0.2f}}) {
      const wide::Bsdf bsdf = MakeBsdf(materials[i].first, roughness, materials[i].second,
                                       {std::sqrt(1 - cosine * cosine), 0, cosine});
      const auto sample = [&](const wide::Draws& u) {
        const wide::Bsdf::Choice choice = bsdf.Sample(u);
        return Only(MaxOf(choice.weight) > 0, choice.direction);
      };
      EXPECT_LT(
          SurpriseOnSphere(sample, [&](const wide::vec3& l) { return bsdf.Evaluate(l).density; }),
          kTooSurprising)
          << i << ", " << roughness;
    }
  }
}

// Across a face, values that count power differ by the square of the index.
TEST(Sampling, GlassIsReciprocal) {
  Random random(23);
  for (int trial = 0; trial < 500; ++trial) {
    const glm::vec3 v = trace::ToVec3(random.Direction().cwiseAbs().eval());
    const glm::vec3 l = trace::ToVec3(random.Direction());
    const auto roughness = static_cast<float>(random.Between(0.2, 1));
    const glm::vec3 flip(1, 1, l.z < 0 ? -1 : 1);
    const float there =
        wide::Glass(wide::vec3(v), roughness, 1.5f, wide::Mask{}).Evaluate(wide::vec3(l)).value[0] /
        std::abs(l.z);
    const float back =
        wide::Glass(wide::vec3(l * flip), roughness, l.z < 0 ? 1 / 1.5f : 1.5f, wide::Mask{})
            .Evaluate(wide::vec3(v * flip))
            .value[0] /
        v.z;
    ASSERT_NEAR(there, back * (l.z < 0 ? 2.25f : 1), 2e-3 * there + 1e-6);
  }
}

TEST(Sampling, EveryShapeOfLightFromNearAndFar) {
  const std::array<Vector3d, 3> corners{Vector3d(-1, -1, 0), Vector3d(1, -1, 0),
                                        Vector3d(-1, 1, 0)};
  for (const LightKind kind : {LightKind::kRect, LightKind::kDisk, LightKind::kTriangle,
                               LightKind::kSphere, LightKind::kDirectional}) {
    for (const bool near : {true, false}) {
      trace::Emitter one = trace::MakeEmitter(
          {.kind = kind, .cone_rad = 0.6, .radius = 1, .corners = corners},
          Eigen::Isometry3d(Eigen::AngleAxisd(1.2, Vector3d::UnitX())), Vector3d::Zero());
      if (!near) one.near = 0;
      const wide::Emitters e = wide::Spread(one);
      const wide::vec3 from(0.4f, -1.3f, 0.6f);
      const auto sample = [&](const wide::Draws& u) {
        const wide::Arrival arrival = SampleEmitters(e, from, u.pair, kAll);
        return Only(MaxOf(arrival.light) > 0, arrival.direction);
      };
      const wide::Flat flat(e, from, kAll);
      const wide::Round round(e, from);
      const auto density = [&](const wide::vec3& d) {
        const wide::Arrival arrival = one.shape >= trace::kRectangle ? flat.Meet(d) : round.Meet(d);
        return Select(MaxOf(arrival.light) > 0, arrival.density, 0);
      };
      EXPECT_LT(SurpriseOnSphere(sample, density), kTooSurprising)
          << static_cast<int>(kind) << near;
    }
  }
}

TEST(Sampling, TheSky) {
  const std::string file = ReadFile(SaveHdr("patchy.hdr", 32, [](const Vector3d& d) {
    return Vector3d::Constant(std::exp(3 * d.x() * d.z() + d.y()));
  }));
  const trace::Sky sky(Environment{
      .map = PrepareEnvironment(DecodeImage(file), ProbeLayout::kLatLong), .rotation_rad = 0.7});
  EXPECT_LT(
      SurpriseOnSphere([&](const wide::Draws& u) { return wide::SampleSky(sky, u.pair).direction; },
                       [&](const wide::vec3& d) { return wide::MeetSky(sky, d).density; }),
      kTooSurprising);
}

TEST(Sampling, TheChoiceOfLightsWhichFavoursTheNearAndTheStrong) {
  Random random(24);
  std::vector<trace::Emitter> emitters;
  for (int i = 0; i < 100; ++i) {
    const Vector3d at =
        i == 0 ? Vector3d(0, 0, 0.5) : (random.Direction() * random.Between(3, 9)).eval();
    emitters.push_back(
        trace::MakeEmitter({.kind = LightKind::kPoint, .intensity = i == 1 ? 0.0 : 1.0},
                           Eigen::Isometry3d(Eigen::Translation3d(at)), Vector3d::Zero()));
  }
  const trace::LightTree tree(emitters);
  const wide::Receivers receiver{wide::vec3(0), {0, 0, 1}};
  constexpr int kSamples = 100'000;
  std::vector<double> seen(emitters.size());
  std::vector<double> expected = seen;
  for (int i = 0; i < kSamples; i += kLanes) {
    const wide::LightChoice choice = PickLight(tree, receiver, kAll, Independent(random).third);
    wide::ForEach(choice.chance > 0, [&](int lane) { ++seen[choice.emitter[lane]]; });
  }
  for (int i = 0; i < 100; ++i) {
    expected[i] = kSamples * ChanceOfLight(tree, receiver, kAll, wide::Int{} + i)[0];
    EXPECT_EQ(expected[i] > 0, i != 1 && emitters[i].centre.z > 0) << i;
  }
  EXPECT_LT(Surprise(seen, expected), kTooSurprising);
  EXPECT_EQ(std::max_element(seen.begin(), seen.end()), seen.begin());
}

// Sobol's first two dimensions put one of 256 points in each of any 256 equal dyadic boxes.
TEST(Sampling, APixelsNumbersAreStratified) {
  for (const uint32_t stream : {0, 1, 77}) {
    std::vector<std::array<float, 4>> points;
    for (int first = 0; first < 256; first += kLanes) {
      const wide::Draws u =
          wide::Sampler::For(5, wide::Words{} + 9,
                             std::bit_cast<wide::Words>(wide::kLaneNumbers + first))
              .Draw(stream, 10);
      wide::ForEach(kAll, [&](int i) {
        points.push_back({u.pair.x[i], u.pair.y[i], u.third[i], u.fourth[i]});
      });
    }
    const auto boxes = [&](int a, float across, int b) {
      std::set<std::pair<int, int>> filled;
      for (const auto& point : points) filled.emplace(point[a] * across, point[b] * (256 / across));
      return filled.size();
    };
    for (int bits = 0; bits <= 8; ++bits)
      EXPECT_EQ(boxes(0, static_cast<float>(1 << bits), 1), 256);
    EXPECT_EQ(boxes(2, 256, 3), 256);
    EXPECT_EQ(boxes(3, 256, 2), 256);
  }
}

}  // namespace
}  // namespace farlight::test
