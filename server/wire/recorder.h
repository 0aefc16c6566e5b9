// From requests to what a recording keeps of them. Paths are changed to name copies of the files,
// so that a recording stands on its own.
#pragma once

#include "farlight/v1/service.pb.h"
#include "server/session/recording.h"
#include "server/wire/asset_paths.h"

namespace farlight::wire {

/// The files of a request that lacks none.
struct OfferedFiles {
  const BlobStore& blobs;
  FileOffer& offer;
  const SceneAssets& assets;
};

/// Gives the scene the new paths, and adds their files to the entry.
void Relocate(v1::Scene& scene, const OfferedFiles& files, RecordEntry& entry);

RecordEntry RecordScene(v1::Scene scene, const OfferedFiles& files);

/// `line` has all but the edit. The entry is empty if nothing is changed or drawn.
RecordEntry RecordStep(v1::StepLine line, const v1::Edit& edit, const OfferedFiles& files);

/// The step that a line of a steps file stands for.
v1::StepRequest StepOf(v1::StepLine line);

}  // namespace farlight::wire
