#pragma once

#include "server/assets/asset_store.h"
#include "server/schedule/worker_pool.h"
#include "server/session/session_table.h"

namespace farlight {

/// What the gRPC front end serves. All of it must outlive the front end.
struct Backend {
  AssetStore& assets;
  SessionTable& sessions;
  WorkerPool& workers;
  SessionTable::Seconds default_lease;
  std::filesystem::path recording_folder;
};

}  // namespace farlight
