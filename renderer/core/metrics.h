// What the process counts, for Prometheus.
#pragma once

#include <array>
#include <atomic>
#include <string>
#include <string_view>

namespace farlight::metrics {

class Metric {
 public:
  /// `series` may have labels. It is a counter if its name ends in _total, and else a gauge.
  Metric(std::string_view series, std::string_view help);

  void Add(double amount = 1) { value_.fetch_add(amount, std::memory_order_relaxed); }
  void Set(double value) { value_ = value; }
  double value() const { return value_; }

 private:
  std::atomic<double> value_ = 0;
};

/// Counts itself in a gauge for as long as it lives.
class Share {
 public:
  explicit Share(Metric& gauge, double amount = 1) : gauge_(gauge) { Grow(amount); }
  Share(const Share&) = delete;
  Share& operator=(const Share&) = delete;
  ~Share() { gauge_.Add(-amount_); }

  void Grow(double amount) {
    gauge_.Add(amount);
    amount_ += amount;
  }

 private:
  Metric& gauge_;
  double amount_ = 0;
};

/// In Prometheus' text format.
std::string Report();

extern Metric frames, queue_seconds, draw_seconds, readback_seconds, encode_seconds;
extern Metric queue, calls, connections, sessions, uploading_bytes, memory_bytes, disk_bytes,
    gl_objects;
extern Metric cache_hits, imports, device_uploads, context_losses;
extern Metric bad_requests, refusals, faults;

}  // namespace farlight::metrics
