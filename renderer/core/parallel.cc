#include "renderer/core/parallel.h"

#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <algorithm>

namespace farlight {

void ParallelFor(size_t count, const std::function<void(size_t)>& work) {
  // Waking the pool costs more than one item can gain from it.
  if (count == 1) return work(0);
  tbb::this_task_arena::isolate([&] { tbb::parallel_for(size_t{0}, count, work); });
}

void ParallelRuns(size_t count, size_t length, const std::function<void(size_t, size_t)>& work) {
  ParallelFor((count + length - 1) / length,
              [&](size_t run) { work(run * length, std::min((run + 1) * length, count)); });
}

}  // namespace farlight
