#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace farlight {

/// Reads a whole file or pipe. Errors name the path and the system's reason.
std::string ReadFile(const std::filesystem::path& path);

/// A regular file's contents, mapped read-only. Errors give the reason without the path.
class MappedFile {
 public:
  explicit MappedFile(const std::filesystem::path& path);
  MappedFile(const MappedFile&) = delete;
  MappedFile& operator=(const MappedFile&) = delete;
  ~MappedFile();

  std::string_view bytes() const { return {static_cast<const char*>(address_), size_}; }

  /// Takes the file's pages out of this process's memory. They come back when they are read.
  void ReleasePages() const;

 private:
  void* address_ = nullptr;
  size_t size_ = 0;
};

/// A new hidden name beside a file, for it to have until it is whole.
std::filesystem::path PartialPath(const std::filesystem::path& file);
bool IsPartial(const std::filesystem::path& path);

/// Writes a file that appears whole, at Commit, or not at all. Makes its folder if need be.
class AtomicFile {
 public:
  explicit AtomicFile(std::filesystem::path path);
  AtomicFile(const AtomicFile&) = delete;
  AtomicFile& operator=(const AtomicFile&) = delete;
  ~AtomicFile();

  void Write(std::string_view bytes);
  void Commit();
  /// Under another name in the same folder.
  void CommitAs(std::filesystem::path path) {
    path_ = std::move(path);
    Commit();
  }

 private:
  [[noreturn]] void FailWithErrno() const;

  std::filesystem::path path_;
  std::filesystem::path temporary_;
  int descriptor_ = -1;
};

void WriteFile(const std::filesystem::path& path, std::string_view bytes);

}  // namespace farlight
