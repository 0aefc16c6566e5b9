// Tests describe scenes as users do, and draw them through a real server on loopback.
#pragma once

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <Eigen/Core>
#include <filesystem>
#include <functional>
#include <numbers>
#include <random>
#include <string>
#include <vector>

#include "client/cpp/client.h"
#include "server/server.h"

namespace farlight::test {

using Eigen::Vector3d;
using std::numbers::pi;
using testing::ElementsAre;
using testing::HasSubstr;

inline Vector3d Grey(double value) { return Vector3d::Constant(value); }

/// The server and the scratch folder that the tests share. main owns the only one.
class Studio {
 public:
  Studio();
  ~Studio();
};

const client::Client& TheClient();
const std::string& TheAddress();
/// Also the working directory, so scenes name files in it by their names alone.
const std::filesystem::path& Scratch();

/// JSON with ' for ", and each $ replaced by the next argument.
std::string Fill(std::string_view pattern, const std::vector<std::string>& values);
std::string Text(const Vector3d& vector);
template <typename T>
std::string Text(const T& value) {
  if constexpr (std::is_base_of_v<Eigen::EigenBase<T>, T>) {
    return Text(Vector3d(value));
  } else {
    return fmt::format("{}", value);
  }
}
template <typename... Values>
std::string J(std::string_view pattern, const Values&... values) {
  return Fill(pattern, {Text(values)...});
}

v1::Scene SceneOf(const std::string& json);
v1::Edit EditOf(const std::string& json);

/// One camera's raw outputs.
class Picture {
 public:
  explicit Picture(const v1::Rendering& rendering);

  int width() const { return static_cast<int>(frame_.width()); }
  int height() const { return static_cast<int>(frame_.height()); }
  const v1::Frame& frame() const { return frame_; }

  std::array<int, 3> color(int x, int y) const;
  Vector3d radiance(int x, int y) const;
  float depth(int x, int y) const;
  uint32_t label(int x, int y) const;
  /// The radiance of the middle pixel, which is on the axis if the sides are odd.
  Vector3d middle() const { return radiance(width() / 2, height() / 2); }

  /// The direction, in the world, that is seen at a pixel, with a camera-frame z of 1.
  Vector3d Ray(double x, double y) const;
  Vector3d eye() const { return Vector3d(frame_.pose().position().data()); }
  /// Where the ray through a pixel meets the plane z = 0.
  Vector3d OnFloor(int x, int y) const { return eye() - Ray(x, y) * eye().z() / Ray(x, y).z(); }

  /// Visits pixels until an assertion fails.
  void ForEachPixel(const std::function<void(int x, int y)>& visit) const;
  /// All the outputs' bytes, as a digest.
  std::string Bytes() const;

 private:
  v1::Frame frame_;
};

/// A step that asks for all four outputs.
v1::StepRequest StepOf(const std::string& edit_json = "{}");
Picture Draw(client::Session& session, const std::string& edit_json = "{}");
Picture Draw(const std::string& scene_json);

/// The message of the Error that `work` throws, or "no error".
std::string ErrorOf(const std::function<void()>& work);

/// The greatest difference in any channel, as a share of the greatest that is expected.
double RelativeError(const Vector3d& actual, const Vector3d& expected);

/// Seeded, so that each run draws the same cases.
class Random {
 public:
  explicit Random(unsigned seed) : engine_(seed) {}
  double Between(double low, double high) {
    return std::uniform_real_distribution(low, high)(engine_);
  }
  Vector3d Point(double low, double high) {
    return {Between(low, high), Between(low, high), Between(low, high)};
  }
  Vector3d Direction();
  std::mt19937& engine() { return engine_; }

 private:
  std::mt19937 engine_;
};

}  // namespace farlight::test
