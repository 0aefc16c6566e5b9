#include <poll.h>
#include <spdlog/spdlog.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <unistd.h>

#include <array>
#include <csignal>

#include "client/cli/commands.h"

namespace farlight::cli {
namespace {

// gRPC's listener does not survive running out of descriptors.
void RaiseDescriptorLimit() {
  rlimit limit{};
  getrlimit(RLIMIT_NOFILE, &limit);
  limit.rlim_cur = limit.rlim_max;
  setrlimit(RLIMIT_NOFILE, &limit);
}

bool IsLoopback(std::string_view address) {
  return address.starts_with("127.") || address.starts_with("localhost:") ||
         address.starts_with("[::1]:");
}

}  // namespace

void Serve(const ServeOptions& options) {
  // Blocked before any thread starts, so that only the wait below sees them.
  sigset_t stops;
  sigemptyset(&stops);
  sigaddset(&stops, SIGINT);
  sigaddset(&stops, SIGTERM);
  pthread_sigmask(SIG_BLOCK, &stops, nullptr);
  RaiseDescriptorLimit();

  const Server server(options.server);
  if (!IsLoopback(server.grpc_address())) {
    spdlog::warn("anyone who can reach {} can use this server: it has no authentication",
                 server.grpc_address());
  }
  // Programs read these lines to learn the ports.
  fmt::print("Serving gRPC on {}\n", server.grpc_address());
  if (!server.http_address().empty()) fmt::print("Serving HTTP on {}\n", server.http_address());
  std::fflush(stdout);

  // With no events asked for, standard input reports only that its writer has gone.
  std::array<pollfd, 2> waits{
      {{signalfd(-1, &stops, SFD_CLOEXEC), POLLIN, 0}, {STDIN_FILENO, 0, 0}}};
  while (poll(waits.data(), options.exit_with_stdin ? 2 : 1, -1) < 0 && errno == EINTR) {
  }
  spdlog::info("stopping");
}

}  // namespace farlight::cli
