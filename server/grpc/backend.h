#pragma once

#include "server/assets/asset_store.h"
#include "server/schedule/render_worker.h"
#include "server/session/session_table.h"

namespace farlight {

/// What the gRPC front end serves. All of it must outlive the front end.
struct Backend {
  AssetStore& assets;
  SessionTable& sessions;
  RenderWorker& worker;
  SessionTable::Seconds default_lease;
};

}  // namespace farlight
