#include "client/cli/progress_bar.h"

#include <fmt/core.h>
#include <unistd.h>

#include <string>

namespace farlight::cli {

using namespace std::chrono_literals;

ProgressBar::ProgressBar(size_t total) : total_(total), terminal_(isatty(STDERR_FILENO) != 0) {}

ProgressBar::~ProgressBar() {
  if (terminal_ && done_ > 0) std::fputc('\n', stderr);
}

void ProgressBar::Advance() {
  constexpr size_t kWidth = 30;
  const Clock::time_point now = Clock::now();
  const bool due = (terminal_ && done_ == 0) || now - shown_ >= (terminal_ ? 100ms : 10s);
  if (++done_ < total_ && !due) return;
  shown_ = now;
  const double rate =
      static_cast<double>(done_) / std::chrono::duration<double>(now - start_).count();
  fmt::print(stderr, "{}[{:<{}}] {}/{} steps, {:.1f} a second, {:.0f} s left{}",
             terminal_ ? "\r" : "", std::string(kWidth * done_ / total_, '#'), kWidth, done_,
             total_, rate, static_cast<double>(total_ - done_) / rate, terminal_ ? "\x1b[K" : "\n");
}

}  // namespace farlight::cli
