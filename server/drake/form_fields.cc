#include "server/drake/form_fields.h"

#include <charconv>

#include "renderer/core/flag_limits.h"
#include "renderer/core/text.h"
#include "server/wire/fields.h"

namespace farlight::drake {
namespace {

double Number(const Form& form, std::string_view name, const wire::Range& range) {
  const std::string_view text = Field(form, name);
  double value = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  if (error != std::errc() || end != text.end())
    Reject("{}: expected a number, but found {}", name, Quoted(text));
  return wire::Number(name, value, range);
}

}  // namespace

std::string_view Field(const Form& form, std::string_view name) {
  const auto found = form.find(name);
  if (found == form.end()) Reject("the form lacks the field '{}'", name);
  return found->second;
}

Output ReadOutput(const Form& form) {
  const std::string_view type = Field(form, "image_type");
  for (const Output output : {kColor, kDepth, kLabel}) {
    if (type == kOutputTraits[output].name) return output;
  }
  Reject("image_type: expected color, depth or label, but found {}", Quoted(type));
}

Camera ReadCamera(const Form& form, Output output) {
  const auto side = [&](std::string_view name) {
    const double count = Number(form, name, {1, 1e9, "a number of pixels"});
    if (count != std::floor(count))
      Reject("{}: expected a whole number, but found {}", name, count);
    At(name, [&] { limits::image_side.Check(static_cast<uint64_t>(count), "it is {} pixels"); });
    return static_cast<int>(count);
  };
  // Drake's pixel (i, j) shows the ray through (i + 0.5, j + 0.5).
  Camera camera{.size = {side("width"), side("height")},
                .calibration = Intrinsics{Number(form, "focal_x", wire::kPositive),
                                          Number(form, "focal_y", wire::kPositive),
                                          Number(form, "center_x", wire::kFinite) - 0.5,
                                          Number(form, "center_y", wire::kFinite) - 0.5},
                .near = Number(form, "near", wire::kPositive),
                .far = Number(form, "far", wire::kPositive)};
  limits::step_pixels.Check(camera.size.area(), "the image has {} pixels");
  if (camera.near >= camera.far)
    Reject("near: it is {}, but must be less than far, which is {}", camera.near, camera.far);
  if (output != kDepth) return camera;
  camera.min_depth = Number(form, "min_depth", wire::kNotNegative);
  camera.max_depth =
      Number(form, "max_depth", {camera.min_depth, limits::kMagnitude, "at least min_depth"});
  return camera;
}

}  // namespace farlight::drake
