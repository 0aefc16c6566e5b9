#pragma once

#include <optional>

#include "renderer/trace/emitter.h"

namespace farlight::trace {

/// A scene's environment, which may be absent.
class Sky {
 public:
  explicit Sky(const std::optional<Environment>& environment);

  /// Whether the camera sees it, and not the background.
  bool shown() const { return shown_; }
  /// Whether it has parts that are bright enough to aim rays at.
  bool sampled() const { return table_ != nullptr; }

  /// What lies in a direction, with the density that Sample has.
  Arrival Meet(vec3 direction) const;
  /// @pre It is sampled.
  Arrival Sample(vec2 u) const;

 private:
  struct Table;

  Arrival At(vec2 uv, vec3 direction) const;

  vec3 color_{};
  vec2 turn_{1, 0};  // The cosine and sine of its rotation.
  bool shown_ = false;
  std::shared_ptr<const EnvironmentMap> map_;
  TextureUse texture_;
  const Table* table_ = nullptr;
};

}  // namespace farlight::trace
