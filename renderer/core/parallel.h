#pragma once

#include <cstddef>
#include <functional>

namespace farlight {

/// Calls `work` for each index below `count`, on this thread and the pool. While it waits, this
/// thread takes on no other work, so the caller may hold a lock.
void ParallelFor(size_t count, const std::function<void(size_t)>& work);

/// The same, with `work(first, end)` for runs of up to `length`.
void ParallelRuns(size_t count, size_t length, const std::function<void(size_t, size_t)>& work);

}  // namespace farlight
