#pragma once

#include <functional>

#include "farlight/v1/service.pb.h"
#include "renderer/core/error.h"
#include "server/schedule/frame_job.h"

namespace farlight::wire {

void WriteFrames(EncodedFrames frames, v1::Rendering& rendering);
void WriteError(const Error& error, v1::Rendering& rendering);

/// Sends a rendering as messages that a default client accepts. Stops and returns false as soon as
/// `send` does.
bool SendInChunks(v1::Rendering rendering, const std::function<bool(const v1::Rendering&)>& send);

}  // namespace farlight::wire
