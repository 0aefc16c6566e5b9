#include "renderer/sensor/noise.h"

#include <cmath>

namespace farlight::sensor {
namespace {

// SplitMix64 (Steele, Lea and Flood 2014).
class Draws {
 public:
  Draws(uint64_t key, uint64_t stream) : state_(key + stream) { state_ = Next(); }

  // Above 0 and below 1.
  float Uniform() { return (static_cast<float>(Next() >> 41) + 0.5f) * 0x1p-23f; }

  // Box and Muller's method, which gives two at a time.
  float Normal() {
    has_spare_ = !has_spare_;
    if (!has_spare_) return spare_;
    const float radius = std::sqrt(-2 * std::log(Uniform()));
    const float angle = 2 * shading::kPi * Uniform();
    spare_ = radius * std::sin(angle);
    return radius * std::cos(angle);
  }

  float Poisson(float mean) {
    if (mean > 16) {
      // A normal with the Cornish-Fisher term for skew, less the variance that rounding adds.
      const float z = Normal();
      return std::max(std::round(mean + z * std::sqrt(mean - 5.0f / 36) + (z * z - 1) / 6), 0.0f);
    }
    float count = 0;
    float term = std::exp(-mean);
    for (float rest = Uniform() - term; rest > 0 && term > 1e-8f; rest -= term)
      term *= mean / ++count;
    return count;
  }

 private:
  uint64_t Next() {
    uint64_t z = state_ += 0x9e3779b97f4a7c15;
    z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9;
    z = (z ^ z >> 27) * 0x94d049bb133111eb;
    return z ^ z >> 31;
  }

  uint64_t state_;
  float spare_ = 0;
  bool has_spare_ = false;
};

}  // namespace

shading::vec3 NoisyLight(shading::vec3 exposed, const Noise& noise, uint64_t key, size_t pixel) {
  Draws draws(key, 2 * pixel);
  const auto electrons = static_cast<float>(noise.shot_electrons);
  for (int i = 0; i < 3; ++i) {
    if (electrons > 0)
      exposed[i] = draws.Poisson(std::min(exposed[i] * electrons, 1e30f)) / electrons;
    if (noise.read > 0) exposed[i] += static_cast<float>(noise.read) * draws.Normal();
  }
  return exposed;
}

float NoisyDepth(float depth, const Noise& noise, uint64_t key, size_t pixel) {
  const auto [a, b, c] = noise.depth;
  return static_cast<float>(depth +
                            (a + depth * (b + depth * c)) * Draws(key, 2 * pixel + 1).Normal());
}

}  // namespace farlight::sensor
