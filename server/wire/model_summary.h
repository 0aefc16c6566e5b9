// What is said of a model's file, and the scene that shows one alone.
#pragma once

#include <string>

#include "farlight/v1/service.pb.h"
#include "renderer/scene/model.h"

namespace farlight::wire {

v1::ModelReport ReportOn(const std::string& path, const Model& model);

/// In the studio, with a camera that frames it at time 0.
v1::Scene SceneAround(const std::string& path, const Model& model);

}  // namespace farlight::wire
