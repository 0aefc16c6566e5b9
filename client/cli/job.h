// The parts of a job that `render` and `bench` share.
#pragma once

#include <memory>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "client/cli/commands.h"
#include "client/cpp/client.h"

namespace farlight::cli {

/// The server that the options name, or else one in this process. It may say which device draws.
class Service {
 public:
  explicit Service(const ServiceOptions& options, bool announce = true);
  const client::Client& client() const { return client_; }

 private:
  std::unique_ptr<Server> own_;
  client::Client client_;
};

struct JobStep {
  v1::StepRequest request;   ///< Its sequence is its number among the steps that draw.
  std::string place;         ///< Its file and line, for messages.
  bool names_files = false;  ///< So it cannot be sent ahead.
};

/// The steps file's lines, or one step that moves nothing if there is no file. Their views are
/// those of the line, as the options change them.
std::vector<JobStep> ReadJobSteps(const JobOptions& options);

/// Gives steps their numbers, and their views as above.
void PlanViews(const JobOptions& options, std::vector<JobStep>& steps);

/// Reads two whole numbers with `separator` between them.
std::optional<std::pair<uint32_t, uint32_t>> ParsePair(std::string_view text, char separator);

void PrintWarnings(const google::protobuf::RepeatedPtrField<std::string>& warnings);

}  // namespace farlight::cli
