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

/// The server that the options name, or else one in this process. Says which device draws.
class Service {
 public:
  explicit Service(const JobOptions& options);
  const client::Client& client() const { return client_; }

 private:
  std::unique_ptr<Server> own_;
  client::Client client_;
};

struct JobStep {
  v1::StepRequest request;  ///< With no views; its sequence is its number in the job.
  std::string place;        ///< Its file and line, for messages.
};

/// The steps file's lines, or one step that moves nothing if there is no file.
std::vector<JobStep> ReadJobSteps(const JobOptions& options);

std::vector<v1::View> ReadJobViews(const JobOptions& options);

/// Reads two whole numbers with `separator` between them.
std::optional<std::pair<uint32_t, uint32_t>> ParsePair(std::string_view text, char separator);

void PrintWarnings(const client::Session& session);

}  // namespace farlight::cli
