#pragma once

#include <atomic>
#include <chrono>
#include <future>

#include "renderer/core/image.h"

namespace farlight::trace {

/// Throws Error, which says how to get it, unless Open Image Denoise can be loaded.
void RequireDenoiser();

/// Denoises a light layer with Open Image Denoise, on a thread of its own.
class Denoiser {
 public:
  Denoiser(const Image& light, const Image& albedo, const Image& normals);
  /// Cancels it.
  ~Denoiser() { wanted_ = false; }

  /// Throws Error if it has failed.
  void Wait(std::chrono::steady_clock::time_point deadline);
  /// It has no pixels until Wait has seen it finish.
  const Image& result() const { return result_; }

 private:
  std::atomic<bool> wanted_ = true;
  Image result_;
  std::future<Image> work_;  // Last, so that its end is waited for first.
};

}  // namespace farlight::trace
