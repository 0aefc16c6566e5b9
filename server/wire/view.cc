#include "server/wire/view.h"

#include "renderer/core/text.h"
#include "server/wire/camera.h"
#include "server/wire/fields.h"
#include "server/wire/pose.h"
#include "server/wire/settings.h"
#include "server/wire/things.h"

namespace farlight::wire {
namespace {

std::vector<Encoding> ReadEncodings(const v1::View& view) {
  std::vector<Encoding> encodings(view.outputs().empty() ? 1 : 0);
  for (int i = 0; i < view.outputs_size(); ++i) {
    const Encoding encoding =
        At(fmt::format("outputs[{}]", i), [&] { return ParseEncoding(view.outputs(i)); });
    for (const Encoding& earlier : encodings) {
      if (earlier.output == encoding.output && earlier.format == encoding.format) {
        Reject("outputs[{}]: {} is given twice", i, Quoted(view.outputs(i)));
      }
    }
    encodings.push_back(encoding);
  }
  const auto has = [&](Output output) {
    return std::any_of(encodings.begin(), encodings.end(),
                       [&](const Encoding& each) { return each.output == output; });
  };
  if (has(kInstance) && !has(kNames)) encodings.push_back({kNames, FileFormat::kJson});
  if (view.has_jpeg_quality()) {
    const double quality =
        Number("jpeg_quality", view.jpeg_quality(), {1, 100, "a number from 1 to 100"});
    for (Encoding& encoding : encodings) encoding.jpeg_quality = static_cast<int>(quality);
  }
  return encodings;
}

}  // namespace

ViewRequest ReadView(const v1::View& view, const std::string& place) {
  ViewRequest request{view.camera(), Within(place, [&] { return ReadEncodings(view); })};
  const NamedPoses flow = Within(place, [&] { return ReadPoses(view.flow_poses(), "flow_poses"); });
  request.flow_poses.insert(flow.begin(), flow.end());
  if (view.has_flow_time())
    request.flow_time = Number(place + ".flow_time", view.flow_time(), kFinite);
  if (view.camera_change().has_calibration())
    Reject("{}.camera_change.calibration: a view names no files; give 'calibration_text'", place);
  if (!view.camera_change().plate().empty())
    Reject("{}.camera_change.plate: a view names no files", place);
  request.own_camera = view.own_camera();
  if (!view.has_camera_change() && !view.has_settings_change()) return request;
  request.adjust = [view, place](Node& node, Settings& settings) {
    Within(place + ".camera_change", [&] {
      ApplyPlacement(view.camera_change(), node);
      Apply(view.camera_change(), {}, std::get<Camera>(node.thing));
    });
    Within(place + ".settings_change", [&] { Apply(view.settings_change(), settings); });
  };
  return request;
}

std::vector<ViewRequest> ReadViews(const v1::StepRequest& step) {
  std::vector<ViewRequest> views(step.views().empty() ? 1 : 0);
  for (int i = 0; i < step.views_size(); ++i)
    views.push_back(ReadView(step.views(i), fmt::format("views[{}]", i)));
  return views;
}

}  // namespace farlight::wire
