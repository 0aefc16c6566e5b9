#pragma once

#include <any>
#include <filesystem>
#include <fstream>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <string>

namespace farlight {

/// Uploads, by their path in a recording. The cache keeps each for as long as its pointer is held.
using KeptFiles = std::map<std::string, std::shared_ptr<const std::filesystem::path>>;

/// What one edit or step adds to a recording, and to the session's notes.
struct RecordEntry {
  std::string json;  ///< The scene, if it is the first; else a line of the steps file.
  KeptFiles assets;
  std::function<void(std::any& notes)> amend;  ///< It may be empty, and must not throw.
};

/// A session's scene and steps, as files that `farlight render` reads. Thread-safe.
class Recording {
 public:
  /// Keeps the steps in a file with no name in `folder`.
  explicit Recording(const std::filesystem::path& folder);

  /// It never throws, as the edit has been made; a failure shows in Read.
  void Add(const RecordEntry& entry);

  /// Passes on each file so far, in pieces. Stops when `send(path, bytes)` returns false.
  void Read(const std::function<bool(const std::string&, std::string_view)>& send);

 private:
  std::mutex mutex_;
  std::string scene_;
  std::fstream steps_;
  size_t steps_bytes_ = 0;
  KeptFiles assets_;
};

}  // namespace farlight
