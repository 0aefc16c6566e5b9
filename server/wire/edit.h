// From requests to scripts that a session can run. Files are fetched and imported here, before
// any session is locked.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "farlight/v1/service.pb.h"
#include "renderer/core/text.h"
#include "server/assets/asset_store.h"
#include "server/session/session.h"

namespace farlight::wire {

struct LoadedEdit {
  /// If there are any, the rest is empty and the request must have no effect.
  std::optional<v1::FileNeeds> needs;
  EditScript script;  ///< It may point into the request.
  std::vector<v1::ModelReport> models;
  RecordEntry entry;   ///< It has no JSON unless `record`.
  uint64_t bytes = 0;  ///< Of assets that no session holds yet, which a device will copy.
};

LoadedEdit LoadScene(const v1::SceneSource& source, AssetStore& store, bool record);
LoadedEdit LoadEdit(const v1::UpdateRequest& request, AssetStore& store, bool record);
LoadedEdit LoadEdit(const v1::StepRequest& request, AssetStore& store, bool record);

/// Copies the needs, reports and warnings into a response. Returns whether the script can be run.
template <typename Response>
bool Report(const LoadedEdit& edit, Response& response) {
  for (const v1::ModelReport& model : edit.models) {
    for (const std::string& warning : model.warnings())
      response.add_warnings(Quoted(model.path()) + ": " + warning);
    *response.add_models() = model;
  }
  if (edit.needs) *response.mutable_needs() = *edit.needs;
  return !edit.needs;
}

}  // namespace farlight::wire
