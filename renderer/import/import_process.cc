#include "renderer/import/import_process.h"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstring>
#include <sstream>

#include "renderer/core/text.h"

namespace farlight {

class Importer::Worker {
 public:
  explicit Worker(const std::filesystem::path& program) {
    std::array<int, 2> ends{};
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
      Fail(ErrorCode::kResourceExhausted, "cannot start the importer: {}", strerrordesc_np(errno));
    }
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDIN_FILENO);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
    posix_spawn_file_actions_addclosefrom_np(&actions, STDERR_FILENO + 1);
    std::string name = "farlight";
    std::string command = kImportWorkerCommand;
    std::array<char*, 3> arguments{name.data(), command.data(), nullptr};
    // Huge pages save a large import a quarter of its time.
    std::string tunables = "GLIBC_TUNABLES=glibc.malloc.hugetlb=1";
    std::vector<char*> environment{tunables.data()};
    for (char** entry = environ; *entry != nullptr; ++entry) environment.push_back(*entry);
    environment.push_back(nullptr);
    const int failure = posix_spawn(&process_, program.c_str(), &actions, nullptr, arguments.data(),
                                    environment.data());
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    socket_ = ends[0];
    if (failure == 0) return;
    close(socket_);
    Fail(ErrorCode::kInternal, "cannot start the importer {}: {}", Quoted(program.string()),
         strerrordesc_np(failure));
  }

  ~Worker() {
    kill(process_, SIGKILL);
    waitpid(process_, nullptr, 0);
    close(socket_);
  }

  bool gone() const {
    pollfd hangup{socket_, POLLIN, 0};
    return poll(&hangup, 1, 0) != 0;
  }

  // Returns what it answers, up to the empty line or its own end.
  std::string Ask(const std::string& batch) const {
    SendAll(socket_, batch);
    std::string text = "\n";
    std::array<char, 4096> buffer{};
    while (!text.ends_with("\n\n")) {
      const ssize_t count = read(socket_, buffer.data(), buffer.size());
      if (count > 0) text.append(buffer.data(), count);
      if (count == 0 || (count < 0 && errno != EINTR)) break;
    }
    return text;
  }

 private:
  pid_t process_ = 0;
  int socket_ = -1;
};

Importer::Importer(std::filesystem::path program)
    : program_(std::move(program)), idle_(std::make_unique<Worker>(program_)) {}

Importer::~Importer() = default;

std::vector<std::optional<Error>> Importer::Run(const std::vector<ImportJob>& jobs) {
  const std::string batch = DescribeBatch(jobs);
  std::unique_lock lock(mutex_);
  std::unique_ptr<Worker> worker = std::move(idle_);
  lock.unlock();
  if (!worker || worker->gone()) worker = std::make_unique<Worker>(program_);
  std::istringstream reports(worker->Ask(batch));
  lock.lock();
  if (!idle_) idle_ = std::move(worker);
  lock.unlock();

  std::vector<std::optional<Error>> errors(jobs.size());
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

}  // namespace farlight
