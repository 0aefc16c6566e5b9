#include "server/session/recording.h"

#include "renderer/core/digest.h"
#include "renderer/core/error.h"
#include "renderer/core/files.h"

namespace farlight {
namespace {

constexpr size_t kPieceBytes = 1 << 20;
constexpr const char* kFault = "the server could not write the recording to its cache folder";

}  // namespace

Recording::Recording(const std::filesystem::path& folder) {
  const std::filesystem::path path = folder / ("recording-" + RandomId());
  std::filesystem::create_directories(folder);
  steps_.open(path, std::ios::in | std::ios::out | std::ios::app | std::ios::binary);
  if (!steps_) Fail(ErrorCode::kResourceExhausted, "{}", kFault);
  std::filesystem::remove(path);
}

void Recording::Add(const RecordEntry& entry) {
  const std::scoped_lock lock(mutex_);
  assets_.insert(entry.assets.begin(), entry.assets.end());
  if (scene_.empty()) {
    scene_ = entry.json + '\n';
  } else {
    steps_ << entry.json << '\n';
    steps_bytes_ += entry.json.size() + 1;
  }
}

void Recording::Read(const std::function<bool(const std::string&, std::string_view)>& send) {
  const auto send_whole = [&](const std::string& path, std::string_view bytes) {
    for (size_t at = 0; at == 0 || at < bytes.size(); at += kPieceBytes) {
      if (!send(path, bytes.substr(at, kPieceBytes))) return false;
    }
    return true;
  };
  std::unique_lock lock(mutex_);
  const auto assets = assets_;
  const size_t length = steps_bytes_;
  lock.unlock();
  for (const auto& [path, upload] : assets) {
    if (!send_whole(path, MappedFile(*upload).bytes())) return;
  }
  if (!send_whole("scene.json", scene_)) return;
  for (size_t at = 0; at == 0 || at < length; at += kPieceBytes) {
    std::string piece(std::min(kPieceBytes, length - at), '\0');
    lock.lock();
    steps_.seekg(static_cast<std::streamoff>(at)).read(piece.data(), std::ssize(piece));
    if (!steps_.seekp(0, std::ios::end)) Fail(ErrorCode::kResourceExhausted, "{}", kFault);
    lock.unlock();
    if (!send("scene.steps.jsonl", piece)) return;
  }
}

}  // namespace farlight
