#pragma once

#include <filesystem>
#include <map>
#include <vector>

#include "client/farm/variation.h"
#include "farlight/v1/service.pb.h"

namespace farlight::farm {

struct JobStep {
  v1::StepRequest request;   ///< Its sequence is its number among the moments.
  std::string place;         ///< Its file and line, for messages.
  bool names_files = false;  ///< So it cannot be sent ahead.
};

/// All that a job is to draw. Frame n is moment n / c in combination n % c of its c sweeps.
struct Plan {
  std::filesystem::path file;  ///< The job's, or else the scene's.
  std::filesystem::path scene;
  std::filesystem::path steps_file;
  std::vector<JobStep> steps;
  Variation variation;
  std::vector<std::string> outputs;
  std::vector<std::string> cameras;
  double fps = 30;
  std::map<std::string, uint32_t> categories;
};

/// Reads a job, scene or model file. A `steps_file` replaces the job's own moments. The steps have
/// no numbers yet.
Plan ReadPlan(const std::filesystem::path& file, const std::filesystem::path& steps_file);

}  // namespace farlight::farm
