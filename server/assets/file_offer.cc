#include "server/assets/file_offer.h"

#include "renderer/core/error.h"
#include "renderer/core/text.h"

namespace farlight {
namespace {

bool CanBeAskedFor(const std::string& path) { return Printable(path, 4096) == path; }

}  // namespace

void FileOffer::Embed(const std::string& path, std::string_view bytes) {
  embedded_[std::filesystem::path(path).lexically_normal()] = blobs_.Put(bytes);
}

bool FileOffer::Lacks(const std::string& path) const {
  if (embedded_.contains(std::filesystem::path(path).lexically_normal())) return false;
  const auto file = files_.find(path);
  return !CanBeAskedFor(path) || (file != files_.end() && file->second.error);
}

std::optional<std::string> FileOffer::Find(const std::string& path) {
  if (!CanBeAskedFor(path)) Reject("a path must be printable UTF-8 text of at most 4096 bytes");
  if (const auto own = embedded_.find(std::filesystem::path(path).lexically_normal());
      own != embedded_.end())
    return own->second;
  const auto file = files_.find(path);
  if (file == files_.end()) {
    needs_.paths.insert(path);
    return std::nullopt;
  }
  const auto& [digest, error] = file->second;
  if (error) Fail(ErrorCode::kNotFound, "cannot read it: {}", Printable(*error, 300));
  if (blobs_.Has(digest)) {
    pins_.push_back(blobs_.Hold(digest));
    return digest;
  }
  needs_.digests.insert(digest);
  return std::nullopt;
}

std::string JoinPath(const std::string& referrer, const std::string& relative) {
  return relative.starts_with('/') ? relative
                                   : referrer.substr(0, referrer.rfind('/') + 1) + relative;
}

}  // namespace farlight
