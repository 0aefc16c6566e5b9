#include "server/assets/blob_store.h"

#include "renderer/core/error.h"
#include "renderer/core/limits.h"
#include "renderer/core/text.h"

namespace farlight {

std::filesystem::path BlobStore::PathOf(const std::string& digest) const {
  if (!IsDigest(digest)) {
    Reject("{} is not a digest; expected a SHA-256 as 64 lower-case hexadecimal digits",
           Quoted(digest));
  }
  return folder_ / digest;
}

Upload::Upload(const BlobStore& store, std::string digest)
    : digest_(std::move(digest)), file_(store.PathOf(digest_)) {}

void Upload::Append(std::string_view bytes) {
  size_ += bytes.size();
  if (size_ > limits::kUploadBytes) {
    Fail(ErrorCode::kResourceExhausted, "the upload has at least {} bytes; the limit is {}", size_,
         limits::kUploadBytes);
  }
  digester_.Add(bytes);
  file_.Write(bytes);
}

void Upload::Commit() {
  if (const std::string actual = digester_.Finish(); actual != digest_) {
    Reject("the upload's {} bytes have the digest {}, not {}", size_, actual, digest_);
  }
  file_.Commit();
}

}  // namespace farlight
