#include "renderer/import/import_process.h"

#include <fcntl.h>
#include <malloc.h>
#include <spawn.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <tbb/global_control.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstring>
#include <list>
#include <numeric>
#include <sstream>

#include "renderer/core/files.h"
#include "renderer/core/flag_limits.h"
#include "renderer/core/json.h"
#include "renderer/core/machine.h"
#include "renderer/core/text.h"
#include "renderer/import/prepared_file.h"

namespace farlight {
namespace {

std::string ReadToEnd(int descriptor) {
  std::string text;
  std::array<char, 4096> buffer{};
  for (ssize_t count = 1; count > 0 || (count < 0 && errno == EINTR);) {
    count = read(descriptor, buffer.data(), buffer.size());
    if (count > 0) text.append(buffer.data(), count);
  }
  return text;
}

bool SendAll(int socket, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t count = send(socket, bytes.data(), bytes.size(), MSG_NOSIGNAL);
    if (count < 0 && errno != EINTR) return false;
    if (count > 0) bytes.remove_prefix(count);
  }
  return true;
}

// One line in one write, so that the reports of jobs do not mix.
void Report(size_t index, const Error& error) {
  SendAll(STDOUT_FILENO, fmt::format("{} {} {}\n", index, static_cast<int>(error.code()),
                                     Printable(error.what())));
}

[[noreturn]] void RunJob(size_t index, const Json& job) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  alarm(limits::import_s.value);
#ifndef FARLIGHT_SANITIZED  // Shadow memory would count.
  const rlimit memory{UsableMemoryBytes() / 2, UsableMemoryBytes() / 2};
  setrlimit(RLIMIT_DATA, &memory);
#endif
  const rlimit no_core{0, 0};
  setrlimit(RLIMIT_CORE, &no_core);
  try {
    const tbb::global_control threads(tbb::global_control::max_allowed_parallelism, CpuBudget());
    std::list<MappedFile> mapped;
    AssetFiles files{mapped.emplace_back(job["main"].get<std::string>()).bytes(), {}, job["type"]};
    for (const auto& [name, path] : job["side"].items()) {
      files.side[name] = mapped.emplace_back(path.get<std::string>()).bytes();
    }
    WritePrepared(Import(job["kind"].get<AssetKind>(), files), job["prepared"].get<std::string>());
    _exit(0);
  } catch (const std::exception& error) {
    Report(index, AsError(error));
  }
  _exit(0);
}

Error DeathBy(int signal) {
  if (signal == SIGALRM) {
    return {ErrorCode::kResourceExhausted,
            fmt::format("importing it took over {} s ({})", limits::import_s.value,
                        limits::import_s.flag)};
  }
  return {ErrorCode::kInvalidArgument,
          fmt::format("the importer died on it (SIG{}); it may be damaged", sigabbrev_np(signal))};
}

std::string Describe(const std::vector<ImportJob>& jobs) {
  Json batch{{"jobs", Json::array()}};
  for (const limits::Limit* limit : limits::All())
    batch["limits"][std::string(limit->flag)] = limit->value;
  for (const ImportJob& job : jobs) {
    uintmax_t bytes = std::filesystem::file_size(job.main);
    for (const auto& [name, path] : job.side) bytes += std::filesystem::file_size(path);
    batch["jobs"].push_back({{"kind", job.kind},
                             {"main", job.main},
                             {"side", job.side},
                             {"type", job.type},
                             {"prepared", job.prepared},
                             {"bytes", bytes}});
  }
  std::string packed;
  Json::to_cbor(batch, packed);  // Not text, as paths need not be UTF-8.
  return packed;
}

// Starts the worker, sends it `input` and returns all that it answers.
std::string Converse(const std::filesystem::path& program, const std::string& input) {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
    Fail(ErrorCode::kResourceExhausted, "cannot start the importer: {}", strerrordesc_np(errno));
  }
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, ends[1], STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
  posix_spawn_file_actions_addclosefrom_np(&actions, STDERR_FILENO + 1);
  std::string name = "farlight";
  std::string command = kImportWorkerCommand;
  std::array<char*, 3> arguments{name.data(), command.data(), nullptr};
  // Huge pages save a large import a quarter of its time.
  std::string tunables = "GLIBC_TUNABLES=glibc.malloc.hugetlb=1";
  std::vector<char*> environment{tunables.data()};
  for (char** entry = environ; *entry != nullptr; ++entry) environment.push_back(*entry);
  environment.push_back(nullptr);
  pid_t worker = 0;
  const int failure = posix_spawn(&worker, program.c_str(), &actions, nullptr, arguments.data(),
                                  environment.data());
  posix_spawn_file_actions_destroy(&actions);
  close(ends[1]);
  SendAll(ends[0], input);
  shutdown(ends[0], SHUT_WR);
  std::string output = ReadToEnd(ends[0]);
  close(ends[0]);
  if (failure != 0) {
    Fail(ErrorCode::kInternal, "cannot start the importer {}: {}", Quoted(program.string()),
         strerrordesc_np(failure));
  }
  waitpid(worker, nullptr, 0);
  return output;
}

}  // namespace

std::vector<std::optional<Error>> RunImports(const std::vector<ImportJob>& jobs,
                                             const ImportOptions& options) {
  std::vector<std::optional<Error>> errors(jobs.size());
  if (jobs.empty()) return errors;
  std::istringstream reports(Converse(options.program, Describe(jobs)));
  size_t index = 0;
  int code = 0;
  for (std::string message; std::getline(reports >> index >> code >> std::ws, message);) {
    errors.at(index).emplace(static_cast<ErrorCode>(code), message);
  }
  for (size_t i = 0; i < jobs.size(); ++i) {
    if (!errors[i] && !std::filesystem::exists(jobs[i].prepared)) {
      errors[i].emplace(ErrorCode::kInternal, "the importer ended without a result");
    }
  }
  return errors;
}

int RunImportWorker() {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  sigset_t none;
  sigemptyset(&none);
  pthread_sigmask(SIG_SETMASK, &none, nullptr);  // The server blocks the signals that stop it.
  const Json batch = Json::from_cbor(ReadToEnd(STDIN_FILENO));
  const Json& jobs = batch["jobs"];
  for (limits::Limit* limit : limits::All())
    limit->value = batch["limits"].value(limit->flag, limit->value);

  // The largest go first, so that the cores finish together.
  std::vector<size_t> waiting(jobs.size());
  std::iota(waiting.begin(), waiting.end(), 0);
  std::sort(waiting.begin(), waiting.end(),
            [&](size_t a, size_t b) { return jobs[a]["bytes"] < jobs[b]["bytes"]; });
  const auto slots = static_cast<size_t>(CpuBudget());
  std::map<pid_t, size_t> running;
  while (!waiting.empty() || !running.empty()) {
    if (!waiting.empty() && running.size() < slots) {
      const pid_t child = fork();
      if (child < 0) return 1;
      if (child == 0) RunJob(waiting.back(), jobs[waiting.back()]);
      running[child] = waiting.back();
      waiting.pop_back();
      continue;
    }
    int status = 0;
    const auto ended = running.extract(wait(&status));
    if (ended.empty()) return 1;
    if (WIFSIGNALED(status)) Report(ended.mapped(), DeathBy(WTERMSIG(status)));
  }
  return 0;
}

}  // namespace farlight
