#include "server/wire/meter.h"

#include "renderer/shading/color.h"
#include "server/wire/fields.h"
#include "server/wire/settings.h"

namespace farlight::wire {

std::vector<trace::MeterPoint> ReadMeterPoints(const v1::MeasureRequest& request) {
  const int count = request.positions_size();
  if (count == 0 || count % 3 != 0)
    Reject("positions: expected 3 numbers a point, but found {} in all", count);
  if (count / 3 > limits::kMeterPoints)
    Fail(ErrorCode::kResourceExhausted, "there are {} points; the limit is {}", count / 3,
         limits::kMeterPoints);
  if (request.normals_size() != count)
    Reject("normals: expected {} numbers, as for positions, but found {}", count,
           request.normals_size());
  std::vector<trace::MeterPoint> points(count / 3);
  for (int i = 0; i < count; ++i) {
    points[i / 3].position[i % 3] = Number("positions", request.positions(i), kFinite);
    points[i / 3].normal[i % 3] = Number("normals", request.normals(i), kFinite);
  }
  for (size_t i = 0; i < points.size(); ++i) {
    if (points[i].normal.norm() < kTiny) Reject("normals: that of point {} is zero", i);
    points[i].normal.normalize();
  }
  return points;
}

Settings ReadMeterSettings(const v1::MeasureRequest& request, Settings settings) {
  settings.samples = 16384;
  Within("settings_change", [&] { Apply(request.settings_change(), settings); });
  return settings;
}

void WriteIrradiance(std::span<const Eigen::Vector3d> values, v1::MeasureResponse& response) {
  for (const Eigen::Vector3d& value : values) {
    response.add_lux(shading::Luminance({value.x(), value.y(), value.z()}));
    response.mutable_irradiance()->Add(value.begin(), value.end());
  }
}

void WriteLightReport(const LightReport& report, v1::MeasureLightsResponse& response) {
  for (const auto& [name, luminance, unit_luminance] : report.lights) {
    v1::MeasureLightsResponse::Source& source = *response.add_lights();
    source.set_name(name);
    source.set_luminance(luminance);
    source.set_unit_luminance(unit_luminance);
  }
  response.set_environment(report.environment);
  response.set_emission(report.emission);
}

}  // namespace farlight::wire
