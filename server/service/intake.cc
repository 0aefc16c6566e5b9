#include "server/service/intake.h"

#include <numeric>

#include "renderer/core/error.h"
#include "renderer/core/flag_limits.h"
#include "renderer/core/machine.h"
#include "renderer/core/metrics.h"

namespace farlight {
namespace {

// Of a frame's layers, outputs and encoded copies; and of the targets for one tile.
uint64_t BytesFor(const Shot& shot) {
  uint64_t each = shot.view.settings.engine == EngineKind::kPath ? 64 : 8;
  for (const Encoding& encoding : shot.encodings) {
    const OutputTraits& traits = kOutputTraits[encoding.output];
    each += traits.dtype == "uint8" ? 12 : 8 + 12 * traits.channels;
  }
  const uint64_t pixels = shot.view.camera.size.area();
  const uint64_t samples = pixels * (shot.view.settings.quality == Quality::kHigh ? 9 : 1);
  return pixels * each + 48 * std::min<uint64_t>(samples, 4 << 20);
}

}  // namespace

Intake::Ticket Intake::Enter() {
  if (draining_) Fail(ErrorCode::kUnavailable, "the server is stopping");
  metrics::queue.Set(static_cast<double>(++admitted_));
  return {nullptr, [this](void* /*nothing*/) {
            const std::scoped_lock lock(mutex_);
            metrics::queue.Set(static_cast<double>(--admitted_));
            left_.notify_all();
          }};
}

Intake::Ticket Intake::Admit(std::chrono::seconds patience) {
  std::unique_lock lock(mutex_);
  if (!left_.wait_for(lock, patience, [&] { return draining_ || admitted_ < limits::queue.value; }))
    limits::queue.Refuse(admitted_ + 1, "the server is busy: {} requests would be waiting");
  return Enter();
}

Intake::Ticket Intake::AdmitStep() {
  const std::scoped_lock lock(mutex_);
  return Enter();
}

Intake::Ticket Intake::Reserve(uint64_t bytes) {
  std::unique_lock lock(mutex_);
  const auto entry = reserved_.insert(bytes);
  // What others have set aside may be resident already, and so count twice. That must not let a
  // large request shut out the small ones.
  const uint64_t alike =
      std::accumulate(reserved_.begin(), reserved_.upper_bound(8 * bytes), uint64_t{0});
  lock.unlock();
  Ticket ticket(nullptr, [this, entry](void* /*nothing*/) {
    const std::scoped_lock relock(mutex_);
    reserved_.erase(entry);
  });
  const auto needed = [&] { return HeldMemoryBytes() + alike; };
  if (needed() <= limits::memory_bytes.value) return ticket;
  if (bytes < limits::memory_bytes.value) workers_.DropCaches();
  limits::memory_bytes.Check(needed(), "the server would need {} bytes of memory");
  return ticket;
}

Intake::Ticket Intake::Reserve(const std::vector<Shot>& shots) {
  uint64_t bytes = 0;
  for (const Shot& shot : shots) bytes += BytesFor(shot);
  return Reserve(bytes);
}

bool Intake::WaitUntilIdle(std::chrono::milliseconds patience) {
  std::unique_lock lock(mutex_);
  return left_.wait_for(lock, patience, [&] { return admitted_ == 0; });
}

}  // namespace farlight
