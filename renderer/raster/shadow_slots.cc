#include "renderer/raster/shadow_slots.h"

#include <algorithm>

namespace farlight::raster {
namespace {

constexpr uint64_t kIdleFrames = 32;

// From the best slot to take to the worst.
enum Choice { kSame, kSameBase, kOwnOld, kIdle, kOthersWorking, kNew, kInUse, kClaimed };

}  // namespace

void ShadowSlots::BeginRound(uint64_t frame) {
  frame_ = frame;
  ++round_;
}

int ShadowSlots::Rank(const ShadowSlot& slot, const ShadowSlot& wanted) const {
  if (slot.key == wanted.key) return kSame;
  if (slot.round == round_) return kClaimed;
  const bool working = wanted.base != 0;
  if (working && slot.base == wanted.base) return kSameBase;
  if (working == (slot.base != 0) && slot.scene == wanted.scene && slot.owner == wanted.owner)
    return kOwnOld;
  if (slot.key == 0 || slot.frame + kIdleFrames < frame_) return kIdle;
  // A working map is only a copy and a few moving casters, so scenes take turns with them.
  return working && slot.base != 0 && slot.scene != wanted.scene ? kOthersWorking : kInUse;
}

std::pair<int, ShadowSlot> ShadowSlots::Claim(ShadowSlot wanted) {
  // When the maps do not all fit, giving up the newest keeps the rest for the next frame.
  auto best =
      std::min_element(slots_.begin(), slots_.end(), [&](const ShadowSlot& a, const ShadowSlot& b) {
        return std::pair(Rank(a, wanted), b.round) < std::pair(Rank(b, wanted), a.round);
      });
  const int rank = best == slots_.end() ? kClaimed : Rank(*best, wanted);
  if (rank == kClaimed || (rank > kNew && slots_.size() < budget_))
    best = slots_.emplace(slots_.end());
  wanted.frame = frame_;
  wanted.round = round_;
  return {static_cast<int>(best - slots_.begin()), std::exchange(*best, wanted)};
}

void ShadowSlots::Empty() { std::ranges::fill(slots_, ShadowSlot()); }

void ShadowSlots::Keep(uint64_t key) {
  for (ShadowSlot& slot : slots_) {
    if (slot.key == key) slot.round = round_;
  }
}

}  // namespace farlight::raster
