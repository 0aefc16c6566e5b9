#include "server/assets/blob_store.h"

#include "renderer/core/error.h"
#include "renderer/core/flag_limits.h"
#include "renderer/core/text.h"

namespace farlight {

std::filesystem::path BlobStore::PathOf(const std::string& digest) const {
  if (!IsDigest(digest)) {
    Reject("{} is not a digest; expected a SHA-256 as 64 lower-case hexadecimal digits",
           Quoted(digest));
  }
  return folder_ / digest;
}

bool BlobStore::Has(const std::string& digest) const {
  std::error_code absent;
  const auto written = std::filesystem::last_write_time(PathOf(digest), absent);
  if (absent) return false;
  const DiskCache::Pin pin = Hold(digest);
  {
    const std::scoped_lock lock(mutex_);
    if (const auto known = checked_.find(digest);
        known != checked_.end() && known->second == written)
      return true;
  }
  if (DigestOf(MappedFile(*pin).bytes()) != digest) {
    std::filesystem::remove(*pin, absent);
    return false;
  }
  Trust(digest);
  return true;
}

void BlobStore::Trust(const std::string& digest) const {
  constexpr size_t kRemembered = 1 << 16;
  std::error_code absent;
  const std::scoped_lock lock(mutex_);
  if (checked_.size() > kRemembered) checked_.clear();
  checked_[digest] = std::filesystem::last_write_time(PathOf(digest), absent);
}

std::string BlobStore::Put(std::string_view bytes) const {
  std::string digest = DigestOf(bytes);
  if (Has(digest)) return digest;
  Upload upload(*this, digest);
  upload.Append(bytes);
  return upload.Commit();
}

Upload::Upload(const BlobStore& store, std::optional<std::string> digest)
    : store_(store),
      digest_(std::move(digest)),
      file_(store.PathOf(digest_.value_or(DigestOf("")))) {}

void Upload::Append(std::string_view bytes) {
  limits::upload_bytes.Check(size_ += bytes.size(), "the upload has at least {} bytes");
  in_flight_.Grow(static_cast<double>(bytes.size()));
  limits::uploading_bytes.Check(static_cast<uint64_t>(metrics::uploading_bytes.value()),
                                "uploads of {} bytes are on their way");
  store_.disk().Charge(bytes.size());
  digester_.Add(bytes);
  file_.Write(bytes);
}

std::string Upload::Commit() {
  std::string actual = digester_.Finish();
  if (actual != digest_.value_or(actual))
    Reject("the upload's {} bytes have the digest {}, not {}", size_, actual, digest_.value_or(""));
  file_.CommitAs(store_.PathOf(actual));
  store_.Trust(actual);
  return actual;
}

}  // namespace farlight
