#include "renderer/core/files.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <system_error>
#include <utility>

#include "renderer/core/digest.h"
#include "renderer/core/error.h"
#include "renderer/core/text.h"

namespace farlight {
namespace {

std::string Reason() { return std::generic_category().message(errno); }

struct Descriptor {
  explicit Descriptor(int opened) : number(opened) {}
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;
  ~Descriptor() {
    if (number >= 0) close(number);
  }
  int number;
};

}  // namespace

std::string ReadFile(const std::filesystem::path& path) {
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  std::string contents;
  std::array<char, 65536> buffer{};
  while (file.number >= 0) {
    const ssize_t count = read(file.number, buffer.data(), buffer.size());
    if (count == 0) return contents;
    if (count < 0 && errno != EINTR) break;
    if (count > 0) contents.append(buffer.data(), count);
  }
  const std::string reason = Reason();
  Fail(ErrorCode::kNotFound, "cannot read {}: {}", Quoted(path.string()), reason);
}

MappedFile::MappedFile(const std::filesystem::path& path) {
  // O_NONBLOCK, or opening a pipe would wait for its writer.
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
  struct stat status{};
  if (file.number < 0 || fstat(file.number, &status) != 0) {
    throw Error(ErrorCode::kNotFound, Reason());
  }
  if (!S_ISREG(status.st_mode)) throw Error(ErrorCode::kNotFound, "Not a regular file");
  if (status.st_size == 0) return;
  size_ = status.st_size;
  address_ = mmap(nullptr, size_, PROT_READ, MAP_SHARED, file.number, 0);
  if (address_ == MAP_FAILED) throw Error(ErrorCode::kResourceExhausted, Reason());
}

MappedFile::~MappedFile() {
  if (address_ != nullptr) munmap(address_, size_);
}

void MappedFile::ReleasePages() const {
  if (address_ != nullptr) madvise(address_, size_, MADV_DONTNEED);
}

std::filesystem::path PartialPath(const std::filesystem::path& file) {
  return file.parent_path() / ("." + RandomId() + ".part");
}

bool IsPartial(const std::filesystem::path& path) {
  const std::string name = path.filename().string();
  return name.size() == 38 && name.starts_with('.') && name.ends_with(".part");
}

AtomicFile::AtomicFile(std::filesystem::path path)
    : path_(std::move(path)), temporary_(PartialPath(path_)) {
  std::error_code error;
  if (path_.has_parent_path()) std::filesystem::create_directories(path_.parent_path(), error);
  errno = error.value();
  if (!error) descriptor_ = open(temporary_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
  if (descriptor_ < 0) FailWithErrno();
}

AtomicFile::~AtomicFile() {
  if (descriptor_ >= 0) close(descriptor_);
  if (!temporary_.empty()) unlink(temporary_.c_str());
}

void AtomicFile::Write(std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t count = write(descriptor_, bytes.data(), bytes.size());
    if (count < 0 && errno != EINTR) FailWithErrno();
    if (count > 0) bytes.remove_prefix(count);
  }
}

void AtomicFile::Commit() {
  if (close(std::exchange(descriptor_, -1)) != 0) FailWithErrno();
  if (rename(temporary_.c_str(), path_.c_str()) != 0) FailWithErrno();
  temporary_.clear();
}

void AtomicFile::FailWithErrno() const {
  const ErrorCode code = errno == ENOSPC ? ErrorCode::kResourceExhausted : ErrorCode::kInternal;
  const std::string reason = Reason();
  Fail(code, "cannot write {}: {}", Quoted(path_.string()), reason);
}

void WriteFile(const std::filesystem::path& path, std::string_view bytes) {
  AtomicFile file(path);
  file.Write(bytes);
  file.Commit();
}

}  // namespace farlight
