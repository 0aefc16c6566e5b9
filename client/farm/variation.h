#pragma once

#include "renderer/core/json.h"

namespace farlight::farm {

/// The `vary` of a job: an edit in which any value may be swept or drawn at random. It sets the
/// same fields in every frame, so no frame depends on those before it.
class Variation {
 public:
  Variation() = default;
  /// Throws Error.
  explicit Variation(Json pattern, uint32_t seed = 0);

  bool empty() const { return pattern_.empty(); }
  std::string digest() const;
  /// Of the sweeps' values.
  uint64_t combinations() const { return combinations_; }

  /// The edit, as JSON. Every combination of one moment has the same random values.
  Json Of(uint64_t moment, uint64_t combination) const;

 private:
  Json pattern_;
  uint32_t seed_ = 0;
  uint64_t combinations_ = 1;
};

}  // namespace farlight::farm
