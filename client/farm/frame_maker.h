#pragma once

#include "client/cpp/client.h"
#include "client/farm/frame_queue.h"
#include "client/farm/manifest.h"
#include "client/farm/plan.h"

namespace farlight::farm {

/// What the makers of one run share.
struct Run {
  const Plan& plan;
  const Manifest& manifest;
  FrameQueue& queue;
  /// It is given the count of a frame's files, which is 0 if they were there already.
  std::function<void(size_t)> made;
  std::function<void(const std::string&)> warn;
};

/// The numbers of all the frames of a plan.
std::vector<uint64_t> FramesOf(const Plan& plan);

/// Makes frames on one server until the queue is empty, and keeps several steps in flight. If it
/// throws Error, it has given back those that it did not finish.
void MakeFrames(const client::Client& client, const Run& run);

}  // namespace farlight::farm
