#include <poll.h>
#include <spdlog/spdlog.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <sstream>

#include "client/cli/job.h"
#include "renderer/core/error.h"
#include "renderer/core/files.h"
#include "renderer/core/flag_limits.h"
#include "renderer/core/text.h"

namespace farlight::cli {
namespace {

using namespace std::chrono_literals;

void RaiseDescriptorLimit() {
  rlimit limit{};
  getrlimit(RLIMIT_NOFILE, &limit);
  limit.rlim_cur = limit.rlim_max;
  setrlimit(RLIMIT_NOFILE, &limit);
}

void GatherTokens(ServeOptions& options) {
  std::vector<std::string>& tokens = options.server.tokens;
  if (!options.token_file.empty()) {
    std::istringstream file(std::string(WithoutBom(ReadFile(options.token_file))));
    const size_t before = tokens.size();
    tokens.insert(tokens.end(), std::istream_iterator<std::string>(file), {});
    if (tokens.size() == before)
      Reject("--token-file: {} holds no token", Quoted(options.token_file.string()));
  }
  // So that it can stand in a path as it is.
  const auto plain = [](unsigned char c) {
    return std::isalnum(c) != 0 || std::string_view("-_.~+=").contains(static_cast<char>(c));
  };
  for (size_t i = 0; i < tokens.size(); ++i) {
    if (tokens[i].size() < 16 || !std::ranges::all_of(tokens[i], plain))
      Reject("token {} must have at least 16 characters, all letters, digits or -_.~+=", i + 1);
  }
}

void LoadPresets(const std::vector<std::string>& presets, const client::Client& client,
                 Server& server) {
  for (const std::string& preset : presets) {
    const size_t equals = preset.find('=');
    if (equals == 0 || equals == std::string::npos)
      Reject("--preset: expected NAME=SCENE, but found {}", Quoted(preset));
    const client::Session session = At(
        "--preset", [&] { return client.Open(std::filesystem::path(preset.substr(equals + 1))); });
    PrintWarnings(session.opened().warnings());
    server.AddPreset(preset.substr(0, equals), session.opened().session());
  }
}

std::string ViewerAddress(const Server& server, const ServerOptions& options,
                          const std::string& session) {
  std::string address = server.http_address();
  if (address.starts_with("0.0.0.0:") || address.starts_with("[::]:"))
    address.replace(0, address.rfind(':'), "localhost");
  const std::string own =
      fmt::format("{}://{}/", options.tls.certificate.empty() ? "http" : "https", address);
  return fmt::format("{}{}?session={}", options.public_url.empty() ? own : options.public_url,
                     server.token().empty() ? "" : "token/" + server.token() + "/", session);
}

// A second signal, or the end of the time, does not wait for what is left.
void Drain(Server& server, pollfd& signals) {
  const auto deadline =
      std::chrono::steady_clock::now() + std::chrono::seconds(limits::drain_s.value);
  for (signalfd_siginfo first{}; read(signals.fd, &first, sizeof(first)) < 0 && errno == EINTR;) {
  }
  while (!server.Drain(100ms)) {
    if (poll(&signals, 1, 0) <= 0 && std::chrono::steady_clock::now() < deadline) continue;
    spdlog::warn("stopping with requests unanswered");
    std::_Exit(0);
  }
}

}  // namespace

void Serve(ServeOptions options) {
  // Blocked before any thread starts, so that only the wait below sees them.
  sigset_t stops;
  sigemptyset(&stops);
  sigaddset(&stops, SIGINT);
  sigaddset(&stops, SIGTERM);
  pthread_sigmask(SIG_BLOCK, &stops, nullptr);
  RaiseDescriptorLimit();
  GatherTokens(options);
  if (!options.scene.empty() && options.server.http_address.empty())
    Reject("--http: the viewer needs it");

  Server server(options.server);
  const client::Client client(server.InProcessChannel(),
                              {.token = server.token(), .reconnect_s = 0});
  LoadPresets(options.presets, client, server);
  std::optional<client::Session> viewed;
  if (!options.scene.empty())
    PrintWarnings(
        viewed.emplace(client.Open(options.scene, {.unattended = true})).opened().warnings());
  server.OpenHttp();
  // Programs read these lines to learn the ports.
  std::string lines = fmt::format("Serving gRPC on {}\n", server.grpc_address());
  if (!server.http_address().empty())
    lines += fmt::format("Serving HTTP on {}\n", server.http_address());
  if (options.server.tokens.empty() && !server.token().empty())
    lines += fmt::format("Clients need the token {}\n", server.token());
  if (viewed)
    lines +=
        fmt::format("Open {}\n", ViewerAddress(server, options.server, viewed->opened().session()));
  std::fputs(lines.c_str(), stdout);
  std::fflush(stdout);

  // With no events asked for, standard input reports only that its writer has gone.
  std::array<pollfd, 2> waits{
      {{signalfd(-1, &stops, SFD_CLOEXEC | SFD_NONBLOCK), POLLIN, 0}, {STDIN_FILENO, 0, 0}}};
  while (poll(waits.data(), options.exit_with_stdin ? 2 : 1, 1000) <= 0) server.CheckHealth();
  spdlog::info("stopping");
  Drain(server, waits[0]);
}

}  // namespace farlight::cli
