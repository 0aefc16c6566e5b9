#pragma once

#include <string_view>
#include <vector>

#include "farlight/v1/service.pb.h"

namespace farlight::wire {

/// Fills `message` from JSON. Unlike protobuf's own parser it names the place of each fault,
/// suggests the nearest key, and never merges, flattens or coerces in silence.
void ReadJson(std::string_view text, google::protobuf::Message& message);

struct NumberedStep {
  size_t line = 0;  ///< In the file, from 1.
  v1::StepLine step;
};

/// Reads a steps file, and checks its poses. Blank lines and comments are skipped.
std::vector<NumberedStep> ReadSteps(std::string_view text);

}  // namespace farlight::wire
