#pragma once

#include <list>

#include "server/assets/asset_store.h"
#include "server/service/intake.h"
#include "server/session/session_table.h"

namespace farlight {

/// What the holder of one token is served. Only the workers and the intake are shared with others.
struct Backend {
  AssetStore& assets;
  SessionTable& sessions;
  WorkerPool& workers;
  Intake& intake;
  SessionTable::Seconds default_lease;
  std::filesystem::path recording_folder;
  std::string http_address;
  std::string node;
  std::string public_url;
};

/// Finds the backend of a token. Thread-safe once all have been added.
class Gate {
 public:
  /// An empty token lets everyone in.
  void Add(const std::string& token, Backend backend);
  /// Throws Error for an unknown token.
  const Backend& Admit(std::string_view token) const;
  /// The same, for the value of an `authorization` header.
  const Backend& AdmitBearer(std::string_view header) const;

 private:
  std::list<std::pair<std::string, Backend>> backends_;  // By the token's digest.
};

/// Counts and logs the exception that ended a request, and returns it as an Error of one line.
Error Reported(const std::exception& exception);

}  // namespace farlight
