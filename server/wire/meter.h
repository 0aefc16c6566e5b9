// The messages of the light meter.
#pragma once

#include "farlight/v1/service.pb.h"
#include "renderer/trace/tracing.h"
#include "server/schedule/light_report.h"

namespace farlight::wire {

std::vector<trace::MeterPoint> ReadMeterPoints(const v1::MeasureRequest& request);

/// `settings` are the scene's.
Settings ReadMeterSettings(const v1::MeasureRequest& request, Settings settings);

void WriteIrradiance(std::span<const Eigen::Vector3d> values, v1::MeasureResponse& response);

void WriteLightReport(const LightReport& report, v1::MeasureLightsResponse& response);

}  // namespace farlight::wire
