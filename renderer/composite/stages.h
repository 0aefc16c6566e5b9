// Differential rendering (Debevec 1998) draws a scene several times over. These are its versions.
#pragma once

#include "renderer/scene/snapshot.h"

namespace farlight::composite {

enum Stage {
  kWhole,     ///< With no sky box.
  kCatchers,  ///< The same, without the other objects.
  kMatte,     ///< Catchers are white and the other objects black.
  kBackdrop,  ///< Only the sky box.
  kStageCount
};

std::shared_ptr<const Snapshot> Staged(const Snapshot& snapshot, Stage stage);

}  // namespace farlight::composite
