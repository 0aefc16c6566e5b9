#include "server/wire/camera.h"

#include "renderer/core/text.h"
#include "renderer/import/calibration.h"
#include "renderer/scene/lens.h"
#include "server/wire/fields.h"

namespace farlight::wire {
namespace {

Intrinsics Checked(const Intrinsics& k) {
  return {Number("fx", k.fx, kPositive), Number("fy", k.fy, kPositive), Number("cx", k.cx, kFinite),
          Number("cy", k.cy, kFinite)};
}

Intrinsics ReadIntrinsics(const v1::Intrinsics& k) {
  for (const auto& [field, given] :
       {std::pair{"fx", k.has_fx()}, {"fy", k.has_fy()}, {"cx", k.has_cx()}, {"cy", k.has_cy()}}) {
    if (!given) Reject("{}: it is required", field);
  }
  return Checked({k.fx(), k.fy(), k.cx(), k.cy()});
}

void SetDistortion(std::string_view field, bool fisheye, std::vector<double> numbers,
                   Camera& camera) {
  const size_t count = numbers.size();
  if (fisheye ? count != 4 : count != 0 && count != 4 && count != 5 && count != 8 && count != 12)
    Reject("{}: expected {} numbers, but found {}", field, fisheye ? "4" : "4, 5, 8 or 12", count);
  for (const double number : numbers) Number(field, number, kFinite);
  camera.projection = fisheye ? Projection::kFisheye : Projection::kPinhole;
  camera.distortion = std::move(numbers);
}

// Returns the size that its intrinsics are for, if it gives one.
std::optional<Extent> Calibrate(std::string_view text, const v1::Camera& message, Camera& camera) {
  const Calibration calibration = ReadCalibration(text);
  if (!calibration.size && !(message.has_width() && message.has_height()))
    Reject("it has no image_width and image_height, so give the camera's 'width' and 'height'");
  camera.calibration = Checked(calibration.intrinsics);
  SetDistortion("distortion", calibration.fisheye, calibration.distortion, camera);
  return calibration.size;
}

// Returns the size that the camera's intrinsics are for, unless that is the one that it will have.
std::optional<Extent> ApplyLens(const v1::Camera& message, const SceneAssets& assets,
                                Camera& camera) {
  const bool pinhole = message.has_fov_y_deg() || message.has_intrinsics();
  if (pinhole && camera.projection != Projection::kFisheye)
    camera.projection = Projection::kPinhole;
  if (message.lens_case() != v1::Camera::LENS_NOT_SET) camera.calibration.reset();
  switch (message.lens_case()) {
    case v1::Camera::kFovYDeg:
      camera.fov_y_rad =
          Radians(Number("fov_y_deg", message.fov_y_deg(),
                         {1e-6, 360, "an angle between 0 and 180, or up to 360 for a fisheye"}));
      return std::nullopt;
    case v1::Camera::kIntrinsics:
      camera.calibration =
          Within("intrinsics", [&] { return ReadIntrinsics(message.intrinsics()); });
      return std::nullopt;
    case v1::Camera::kOrthographic:
      camera.orthographic_height =
          Number("orthographic.height", message.orthographic().height(), kPositive);
      [[fallthrough]];
    case v1::Camera::kPanorama:
      camera.projection =
          message.has_panorama() ? Projection::kPanorama : Projection::kOrthographic;
      camera.distortion.clear();
      return std::nullopt;
    case v1::Camera::kCalibration:
      return At("calibration " + Quoted(message.calibration()),
                [&] { return Calibrate(assets.Text(message.calibration()), message, camera); });
    case v1::Camera::kCalibrationText:
      return At("calibration_text",
                [&] { return Calibrate(message.calibration_text(), message, camera); });
    default:
      return camera.size;
  }
}

void ApplyDistortion(const v1::Camera& message, Camera& camera) {
  const v1::Distortion& given = message.distortion();
  const bool fisheye = !given.fisheye().empty();
  if (fisheye && !given.opencv().empty())
    Reject("distortion: give 'opencv' or 'fisheye', not both");
  if (message.has_calibration() || message.has_calibration_text())
    Reject("distortion: the calibration gives it already");
  if (camera.projection == Projection::kOrthographic || camera.projection == Projection::kPanorama)
    Reject("distortion: it needs 'fov_y_deg' or 'intrinsics', but the camera is {}",
           NameOf(camera.projection));
  const auto& numbers = fisheye ? given.fisheye() : given.opencv();
  SetDistortion(fisheye ? "distortion.fisheye" : "distortion.opencv", fisheye,
                {numbers.begin(), numbers.end()}, camera);
}

void CheckAngle(const Camera& camera) {
  if (camera.calibration) return;
  const double degrees = camera.fov_y_rad / Radians(1);
  if (camera.projection == Projection::kPinhole)
    Number("fov_y_deg", degrees, {0, 180 - 1e-3, "an angle between 0 and 180"});
  const double half = camera.fov_y_rad / 2 * (1 - 1e-9);
  if (camera.projection == Projection::kFisheye &&
      !Lens(camera).Project({0, std::sin(half), std::cos(half)}))
    Reject("fov_y_deg: the fisheye's distortion folds back before it spans {:g} degrees", degrees);
}

void ApplyDepths(const v1::Camera& message, Camera& camera) {
  if (message.has_near()) camera.near = Number("near", message.near(), kPositive);
  if (message.has_far()) camera.far = Number("far", message.far(), kPositive);
  if (camera.near >= camera.far)
    Reject("near: it is {}, but must be less than far, which is {}", camera.near, camera.far);
  if (message.has_min_depth())
    camera.min_depth = Number("min_depth", message.min_depth(), kNotNegative);
  if (message.has_max_depth())
    camera.max_depth = Number("max_depth", message.max_depth(), kPositive);
  if (camera.min_depth >= camera.max_depth) {
    Reject("min_depth: it is {}, but must be less than max_depth, which is {}", camera.min_depth,
           camera.max_depth);
  }
}

Noise ReadNoise(const v1::Noise& message) {
  Noise noise{.read = Number("read", message.read(), kNotNegative)};
  if (message.has_shot_electrons())
    noise.shot_electrons = Number("shot_electrons", message.shot_electrons(), kPositive);
  if (!message.depth().empty())
    Eigen::Vector3d::Map(noise.depth.data()) = Numbers<3>("depth", message.depth(), kNotNegative);
  return noise;
}

}  // namespace

void Apply(const v1::Camera& message, const SceneAssets& assets, Camera& camera) {
  const std::optional<Extent> calibrated = ApplyLens(message, assets, camera);
  camera.size = calibrated.value_or(camera.size);
  if (message.has_plate()) {
    const auto plate =
        message.plate().empty() ? nullptr : assets.Get<Plate>(AssetKind::kPlate, message.plate());
    if (plate && !camera.plate && !camera.calibration && !message.has_width() &&
        !message.has_height())
      camera.size = plate->size;
    camera.plate = plate;
  }
  const Range side{1, limits::kImageSide, "a number of pixels from 1 to 16384"};
  if (message.has_width())
    camera.size.width = static_cast<int>(Number("width", message.width(), side));
  if (message.has_height())
    camera.size.height = static_cast<int>(Number("height", message.height(), side));
  if (camera.calibration && calibrated && camera.size != *calibrated) {
    camera.calibration = camera.calibration->Scaled(1.0 * camera.size.width / calibrated->width,
                                                    1.0 * camera.size.height / calibrated->height);
  }
  if (message.has_distortion()) ApplyDistortion(message, camera);
  CheckAngle(camera);
  ApplyDepths(message, camera);
  if (message.has_depth_of_field()) {
    const v1::DepthOfField& given = message.depth_of_field();
    camera.focus.aperture = Number("depth_of_field.aperture", given.aperture(), kNotNegative);
    if (camera.focus.aperture > 0 || given.focus() != 0)
      camera.focus.distance = Number("depth_of_field.focus", given.focus(), kPositive);
  }
  if (message.has_noise())
    camera.noise = Within("noise", [&] { return ReadNoise(message.noise()); });
}

void WriteIntrinsics(const Intrinsics& k, v1::Intrinsics& message) {
  message.set_fx(k.fx);
  message.set_fy(k.fy);
  message.set_cx(k.cx);
  message.set_cy(k.cy);
}

void WriteDistortion(const Camera& camera, v1::Distortion& message) {
  (camera.projection == Projection::kFisheye ? message.mutable_fisheye() : message.mutable_opencv())
      ->Add(camera.distortion.begin(), camera.distortion.end());
}

}  // namespace farlight::wire
