// Scenes whose images follow from geometry and photometry alone.
#include <Eigen/Geometry>
#include <cstring>
#include <numbers>

#include "client/cli/commands.h"
#include "client/cli/job.h"
#include "server/wire/json_reader.h"

namespace farlight::cli {
namespace {

using Eigen::Vector2d;
using Eigen::Vector3d;
using std::numbers::pi;

constexpr int kWidth = 640;
constexpr int kHeight = 480;

class Picture {
 public:
  // The camera is at the origin and has f = 500.
  Picture(const client::Client& client, std::string_view things, std::string_view lens = "") {
    v1::Scene scene;
    wire::ReadJson(
        fmt::format(R"({{{}, "settings": {{"tone_map": "none"}}, "cameras": [{{"name": "test", {}
        "intrinsics": {{"fx": 500, "fy": 500, "cx": 319.5, "cy": 239.5}}}}]}})",
                    things, lens),
        scene);
    v1::StepRequest step;
    v1::View& view = *step.add_views();
    for (const char* output : {"color", "radiance", "depth", "label"}) view.add_outputs(output);
    frame_ = client.Open(scene).Step(step).frames(0);
  }

  double color(int x, int y) const { return At<uint8_t>(0, x, y); }
  double radiance(int x, int y) const { return At<float>(1, x, y); }
  double depth(int x, int y) const { return At<float>(2, x, y); }
  double label(int x, int y) const { return At<uint32_t>(3, x, y); }

  // The greatest size of `error(x, y, ray)`, or infinity if any is not a number.
  template <typename Function>
  static double Worst(const Function& error) {
    double worst = 0;
    for (int y = 0; y < kHeight; ++y) {
      for (int x = 0; x < kWidth; ++x) {
        const double size =
            std::abs(error(x, y, Vector3d((x - 319.5) / 500, (y - 239.5) / 500, 1)));
        worst = std::isnan(size) ? INFINITY : std::max(worst, size);
      }
    }
    return worst;
  }

  Vector2d Centroid(double (Picture::*output)(int, int) const) const {
    Vector3d sum = Vector3d::Zero();
    for (int y = 0; y < kHeight; ++y) {
      for (int x = 0; x < kWidth; ++x) sum += Vector3d(x, y, 1) * (this->*output)(x, y);
    }
    return sum.hnormalized();
  }

 private:
  // Of the first channel.
  template <typename Sample>
  Sample At(int index, int x, int y) const {
    const v1::Image& image = frame_.images(index);
    Sample sample{};
    std::memcpy(&sample, &image.data().at((y * kWidth + x) * image.channels() * sizeof(Sample)),
                sizeof(Sample));
    return sample;
  }

  v1::Frame frame_;
};

// A white, unlit square at z = 1, turned so that its edges cross pixels at every phase.
std::string Marker(double x, double side, double turn_deg) {
  return fmt::format(
      R"("objects": [{{"name": "marker", "plane": {{"size": [{0}, {0}]}}, "label": 1, "material": {{"unlit": true}},
      "pose": {{"position": [{1}, 0, 1], "rpy_deg": [0, 0, {2}]}}}}])",
      side, x, turn_deg);
}

double MarkerError(const Picture& picture, const Vector2d& expected) {
  return (picture.Centroid(&Picture::radiance) - expected).norm() +
         (picture.Centroid(&Picture::label) - expected).norm();
}

double WrongLabels(const client::Client& client) {
  const Picture picture(client, Marker(0, 0.201, 0));
  return Picture::Worst([&](int x, int y, const Vector3d& ray) {
    return picture.label(x, y) - (ray.head<2>().cwiseAbs().maxCoeff() < 0.1005 ? 1 : 0);
  });
}

double DepthError(const client::Client& client, double tilt_deg) {
  const Vector3d normal(0, -std::sin(tilt_deg * pi / 180), std::cos(tilt_deg * pi / 180));
  double worst = 0;
  for (const double z : {0.1, 1.0, 10.0, 100.0}) {
    const Picture picture(
        client, fmt::format(R"("objects": [{{"name": "wall", "plane": {{"size": [{0}, {0}]}},
        "pose": {{"position": [0, 0, {1}], "rpy_deg": [{2}, 0, 0]}}}}])",
                            4 * z, z, tilt_deg));
    worst = std::max(worst, Picture::Worst([&](int x, int y, const Vector3d& ray) {
                       return picture.depth(x, y) * normal.dot(ray) / (z * normal.z()) - 1;
                     }));
  }
  return worst;
}

constexpr std::string_view kMatteWall =
    R"({"name": "wall", "plane": {"size": [9, 9]}, "pose": {"position": [0, 0, 2]}, "material": {"base_color": [0.5, 0.5, 0.5], "specular": 0}})";

// A lamp at the lens: L = albedo / pi * I cos / d^2.
double LampError(const client::Client& client) {
  const Picture picture(
      client,
      fmt::format(
          R"("objects": [{}], "lights": [{{"name": "lamp", "point": {{}}, "intensity": 100}}])",
          kMatteWall));
  return Picture::Worst([&](int x, int y, const Vector3d& ray) {
    return picture.radiance(x, y) / (0.5 / pi * 100 / 4 / std::pow(ray.norm(), 3)) - 1;
  });
}

// A card behind the camera shades the left half of the wall.
double ShadowError(const client::Client& client) {
  const Picture picture(
      client,
      fmt::format(
          R"("objects": [{}, {{"name": "card", "plane": {{"size": [4, 4]}}, "pose": {{"position": [-2, 0, -1]}}}}],
      "lights": [{{"name": "sun", "directional": {{}}}}])",
          kMatteWall));
  return Picture::Worst([&](int x, int y, const Vector3d& ray) {
    return std::abs(ray.x()) < 0.02 ? 0
                                    : picture.radiance(x, y) / (0.5 / pi) - (ray.x() > 0 ? 1 : 0);
  });
}

// A white metal vanishes in even light, and 0.5 is level 188 in sRGB.
double FurnaceError(const client::Client& client) {
  const Picture picture(
      client,
      R"("objects": [{"name": "ball", "sphere": {"radius": 0.4}, "pose": {"position": [0, 0, 1]},
      "material": {"metallic": 1}}], "environment": {"color": [0.5, 0.5, 0.5]})");
  return Picture::Worst(
      [&](int x, int y, const Vector3d& /*ray*/) { return picture.color(x, y) - 188; });
}

// Returns how many checks fail.
int Check(const client::Client& client) {
  int failures = 0;
  const auto report = [&](std::string_view name, double error, double limit) {
    const bool fit = error <= limit;
    fmt::print("{:<44}{:9.2g}   limit {:<8g}{}\n", name, error, limit, fit ? "ok" : "FAILED");
    failures += fit ? 0 : 1;
  };
  report("Label of a square's pixels", WrongLabels(client), 0);
  report("Place in the image, pinhole (px)",
         MarkerError({client, Marker(0.4, 0.06, 20)}, {519.5, 239.5}), 0.1);
  report(
      "Place in the image, distorted (px)",
      MarkerError({client, Marker(0.4, 0.03, 20), R"("distortion": {"opencv": [-0.2, 0, 0, 0]},)"},
                  {513.1, 239.5}),
      0.25);
  report("Depth, facing, 0.1 to 100 m (relative)", DepthError(client, 0), 1e-6);
  report("Depth, tilted 30 degrees (relative)", DepthError(client, 30), 2e-5);
  report("Radiance under a lamp (relative)", LampError(client), 0.005);
  report("Radiance in and out of shadow (relative)", ShadowError(client), 0.005);
  report("Colour of white metal in even light (levels)", FurnaceError(client), 2);
  return failures;
}

}  // namespace

void SelfTest(const ServiceOptions& options) {
  int failures = 0;
  if (!options.address.empty()) {
    failures = Check(Service(options).client());
  } else {
    for (const DeviceInfo& device : ChooseDevices(gl::ThisMachine(), options.own.devices)) {
      ServiceOptions one = options;
      one.own.devices.devices = {std::to_string(device.index)};
      failures += Check(Service(one).client());
    }
  }
  if (failures > 0)
    Fail(ErrorCode::kUnavailable, "{} checks failed: this node is not fit for use", failures);
  fmt::print("This node is fit for use\n");
}

}  // namespace farlight::cli
