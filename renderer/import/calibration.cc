#include "renderer/import/calibration.h"

#include <yaml-cpp/yaml.h>

#include <algorithm>
#include <cmath>

#include "renderer/core/error.h"
#include "renderer/core/limits.h"
#include "renderer/core/text.h"

namespace farlight {
namespace {

struct Field {
  std::string place;
  YAML::Node value;

  double Number() const {
    double number = NAN;
    if (!YAML::convert<double>::decode(value, number) || !std::isfinite(number))
      Reject("{}: expected a finite number, but found {}", place,
             Quoted(value.IsScalar() ? value.Scalar() : "..."));
    return number;
  }

  int Pixels() const {
    const double number = Number();
    if (number < 0 || number > limits::kImageSide || number != std::floor(number))
      Reject("{}: expected a number of pixels up to {}, but found {}", place, limits::kImageSide,
             number);
    return static_cast<int>(number);
  }

  // Tools spell one key as camera_matrix, cameraMatrix and "Camera Matrix", or as K and k.
  std::optional<Field> Find(std::initializer_list<std::string_view> names) const {
    std::optional<Field> found;
    if (!value.IsMap()) return found;
    for (const auto& entry : value) {
      std::string key = Lowercase(entry.first.Scalar());
      std::erase_if(key, [](char letter) { return letter == '_' || letter == ' '; });
      if (!std::ranges::contains(names, key)) continue;
      const std::string here = fmt::format("line {}, {}", entry.first.Mark().line + 1,
                                           Printable(entry.first.Scalar(), 80));
      if (found) Reject("{}: it repeats {}", here, found->place);
      found.emplace(Field{here, entry.second});
    }
    return found;
  }

  // A list, a list of rows, or a matrix with `data`.
  std::vector<double> Numbers() const {
    constexpr size_t kMost = 16;
    const YAML::Node list = Find({"data"}).value_or(*this).value;
    if (!list.IsSequence() || list.size() > kMost)
      Reject("{}: expected a list of at most {} numbers", place, kMost);
    std::vector<double> numbers;
    for (const YAML::Node& row : list) {
      if (!row.IsSequence()) numbers.push_back(Field{place, row}.Number());
      for (const YAML::Node& item : row) numbers.push_back(Field{place, item}.Number());
    }
    return numbers;
  }
};

Intrinsics ReadMatrix(const Field& field) {
  const std::vector<double> k = field.Numbers();
  if (k.size() != 9) Reject("{}: expected 9 numbers, but found {}", field.place, k.size());
  if (k[0] == 0)
    Reject("{}: its focal length is 0, so the camera has not been calibrated", field.place);
  if (k[3] != 0 || k[6] != 0 || k[7] != 0 || k[8] != 1)
    Reject("{}: expected [fx, 0, cx, 0, fy, cy, 0, 0, 1]; is it transposed?", field.place);
  if (k[1] != 0) Reject("{}: it has a skew of {}, and only 0 is supported", field.place, k[1]);
  return {k[0], k[4], k[2], k[5]};
}

void ReadDistortion(const Field& root, Calibration& calibration) {
  if (const auto flag = root.Find({"fisheyemodel"})) calibration.fisheye = flag->Number() != 0;
  auto model = root.Find({"distortionmodel"});
  if (!model) model = root.Find({"cameramodel"});
  if (model) {
    const std::string name = Lowercase(model->value.Scalar());
    calibration.fisheye = name == "equidistant" || name == "fisheye";
    if (!calibration.fisheye && name != "plumb_bob" && name != "rational_polynomial" &&
        name != "pinhole" && !name.empty()) {
      Reject("{}: unknown model {}; expected plumb_bob, rational_polynomial or equidistant",
             model->place, Quoted(name));
    }
  }
  const auto field = root.Find(
      {"distortioncoefficients", "distortioncoeffs", "distcoeffs", "distcoeff", "dist", "d"});
  if (!field) Reject("it has no distortion_coefficients or D; for none, give an empty list");
  std::vector<double>& numbers = calibration.distortion = field->Numbers();
  // ROS pads a fisheye's to five, and OpenCV writes 14 even with no tilt.
  const size_t most = calibration.fisheye ? 4 : 12;
  while (numbers.size() > most && numbers.back() == 0) numbers.pop_back();
  if (numbers.size() > most) {
    Reject(
        "{}: {}", field->place,
        calibration.fisheye ? "a fisheye has 4 coefficients" : "a tilted sensor is not supported");
  }
  if (calibration.fisheye && numbers.empty()) numbers.resize(4);
}

// REP 104: the matrix is for the whole sensor, and the image is a binned region of it.
void CropAndBin(const Field& root, Extent& size, Intrinsics& k) {
  const auto pixels = [](const Field& parent, std::string_view name) {
    const auto field = parent.Find({name});
    return field ? field->Pixels() : 0;
  };
  if (const auto roi = root.Find({"roi"}); roi && pixels(*roi, "width") > 0) {
    size = {pixels(*roi, "width"), pixels(*roi, "height")};
    k.cx -= pixels(*roi, "xoffset");
    k.cy -= pixels(*roi, "yoffset");
  }
  const int across = std::max(pixels(root, "binningx"), 1);
  const int down = std::max(pixels(root, "binningy"), 1);
  if (across * down == 1) return;
  size = {size.width / across, size.height / down};
  k = k.Scaled(1.0 / across, 1.0 / down);
}

}  // namespace

Calibration ReadCalibration(std::string_view text) try {
  if (text.size() > limits::kCalibrationBytes)
    Reject("it has {} bytes; the limit is {}", text.size(), limits::kCalibrationBytes);
  std::string yaml(text);
  if (!yaml.contains('\n')) std::replace(yaml.begin(), yaml.end(), '\r', '\n');
  // OpenCV's first line, "%YAML:1.0", is no valid directive.
  if (const size_t at = yaml.find("%YAML:"); at != std::string::npos) yaml[at] = '#';
  const Field root{"", YAML::Load(yaml)};
  const auto matrix = root.Find({"cameramatrix", "k", "mtx"});
  if (!matrix) Reject("it has no camera_matrix or K");
  Calibration calibration{.intrinsics = ReadMatrix(*matrix)};
  ReadDistortion(root, calibration);
  const auto width = root.Find({"imagewidth", "width"});
  const auto height = root.Find({"imageheight", "height"});
  if (width && height) {
    CropAndBin(root, calibration.size.emplace(Extent{width->Pixels(), height->Pixels()}),
               calibration.intrinsics);
    if (calibration.size->area() == 0) Reject("{}: the image has no pixels", width->place);
  }
  return calibration;
} catch (const YAML::Exception& error) {
  const char* hint = text.contains("\n\t")       ? "; indent with spaces, not tabs"
                     : text.contains("\xc2\xa0") ? "; it holds a no-break space"
                                                 : "";
  Reject("line {}: not valid YAML: {}{}", error.mark.line + 1, Printable(error.msg, 200), hint);
}

}  // namespace farlight
