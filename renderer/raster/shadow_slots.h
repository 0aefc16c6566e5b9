#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "renderer/gl/render_pass.h"

namespace farlight::raster {

/// What a layer of a shadow texture holds.
struct ShadowSlot {
  uint64_t key = 0;    ///< Covers the frustum and every caster. 0 for nothing.
  uint64_t base = 0;   ///< For a working map, the key of the still map that it was copied from.
  uint64_t scene = 0;  ///< Who used it last, and as which of their maps.
  uint64_t owner = 0;
  Rect dirty;  ///< Where a working map differs from its base.
  uint64_t frame = 0;
  uint64_t round = 0;
};

/// Decides which layer holds which shadow map. Maps are found by content, so scenes and views
/// share them, and a wrong guess here costs time but never changes a pixel.
class ShadowSlots {
 public:
  /// Past `budget` slots it grows only when all are claimed in one round.
  explicit ShadowSlots(size_t budget) : budget_(budget) {}

  /// Slots claimed in one round are all distinct. `frame` tells how long a slot has been idle.
  void BeginRound(uint64_t frame);

  /// Claims the slot that has `wanted.key`, or else the best one to overwrite, and labels it as
  /// `wanted`. Returns its index and what it held before.
  std::pair<int, ShadowSlot> Claim(ShadowSlot wanted);

  /// Protects the slot that has this key, if any, from other claims in this round.
  void Keep(uint64_t key);

  /// Forgets what every slot holds, and this round's claims.
  void Empty();

  size_t size() const { return slots_.size(); }
  uint64_t frame() const { return frame_; }

 private:
  int Rank(const ShadowSlot& slot, const ShadowSlot& wanted) const;

  size_t budget_;
  std::vector<ShadowSlot> slots_;
  uint64_t frame_ = 0;
  uint64_t round_ = 0;
};

}  // namespace farlight::raster
