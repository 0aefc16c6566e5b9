#include "server/schedule/frame_job.h"

#include <tbb/parallel_for_each.h>

namespace farlight {

FrameJob::FrameJob(RenderWorker& worker, Shoot shoot)
    : result_{shoot.snapshot->version, shoot.time, std::move(shoot.shots)} {
  std::vector<View> views;
  views.reserve(result_.shots.size());
  for (const Shot& shot : result_.shots) views.push_back(shot.view);
  drawn_ = worker.Enqueue(std::move(shoot.snapshot), std::move(views));
}

EncodedFrames FrameJob::Finish() {
  const DrawnFrames drawn = drawn_.get();
  Stopwatch stopwatch;
  std::vector<std::pair<size_t, size_t>> tasks;
  for (size_t shot = 0; shot < result_.shots.size(); ++shot) {
    result_.images.emplace_back(result_.shots[shot].encodings.size());
    for (size_t i = 0; i < result_.images[shot].size(); ++i) tasks.emplace_back(shot, i);
  }
  const auto encode = [&](std::pair<size_t, size_t> task) {
    const Encoding& encoding = result_.shots[task.first].encodings[task.second];
    result_.images[task.first][task.second] =
        Encode(drawn.frames[task.first][encoding.output], encoding);
  };
  // Waking the pool costs more than one image can gain from it.
  if (tasks.size() == 1) {
    encode(tasks[0]);
  } else {
    tbb::parallel_for_each(tasks, encode);
  }
  result_.timing = drawn.timing;
  result_.timing.encode = stopwatch.Lap();
  return std::move(result_);
}

}  // namespace farlight
