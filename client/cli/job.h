// The parts of a job that `render` and `bench` share.
#pragma once

#include <memory>
#include <vector>

#include "client/cli/commands.h"
#include "client/cpp/client.h"
#include "client/farm/plan.h"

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

using farm::JobStep;

/// The job, with its steps numbered. Their views are those of the line, as the options change them.
farm::Plan ReadJob(const JobOptions& options);

/// Gives steps their numbers, and their views as above.
void PlanViews(const JobOptions& options, std::vector<JobStep>& steps);

void PrintWarning(const std::string& warning);
void PrintWarnings(const google::protobuf::RepeatedPtrField<std::string>& warnings);

}  // namespace farlight::cli
