#include "renderer/import/import_worker.h"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <tbb/global_control.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstring>
#include <iostream>
#include <list>
#include <numeric>

#include "renderer/core/error.h"
#include "renderer/core/files.h"
#include "renderer/core/flag_limits.h"
#include "renderer/core/json.h"
#include "renderer/core/machine.h"
#include "renderer/core/text.h"
#include "renderer/import/prepared_file.h"

namespace farlight {
namespace {

// One line in one write, so that the reports of jobs do not mix.
void Report(size_t index, const Error& error) {
  SendAll(STDIN_FILENO, fmt::format("{} {} {}\n", index, static_cast<int>(error.code()),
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

bool RunBatch(const Json& batch) {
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
      if (child < 0) return false;
      if (child == 0) RunJob(waiting.back(), jobs[waiting.back()]);
      running[child] = waiting.back();
      waiting.pop_back();
      continue;
    }
    int status = 0;
    const auto ended = running.extract(wait(&status));
    if (ended.empty()) return false;
    if (WIFSIGNALED(status)) Report(ended.mapped(), DeathBy(WTERMSIG(status)));
  }
  return true;
}

}  // namespace

std::string DescribeBatch(const std::vector<ImportJob>& jobs) {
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

void SendAll(int socket, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t count = send(socket, bytes.data(), bytes.size(), MSG_NOSIGNAL);
    if (count < 0 && errno != EINTR) return;
    if (count > 0) bytes.remove_prefix(count);
  }
}

int RunImportWorker() {
  sigset_t none;
  sigemptyset(&none);
  pthread_sigmask(SIG_SETMASK, &none, nullptr);  // The server blocks the signals that stop it.
  fcntl(STDIN_FILENO, F_SETOWN, getpid());
  while (std::cin.peek() != EOF) {
    const Json batch = Json::from_cbor(std::cin, /*strict=*/false);
    // If the server goes during a batch, SIGIO ends this process, and that ends its children.
    fcntl(STDIN_FILENO, F_SETFL, O_ASYNC);
    if (!RunBatch(batch)) return 1;
    fcntl(STDIN_FILENO, F_SETFL, 0);
    SendAll(STDIN_FILENO, "\n");
  }
  return 0;
}

}  // namespace farlight
