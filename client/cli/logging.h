#pragma once

#include <string>

namespace farlight::cli {

/// To standard error, as text or as a JSON object on each line.
void StartLogging(const std::string& level, bool json);

}  // namespace farlight::cli
