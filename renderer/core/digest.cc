#include "renderer/core/digest.h"

#include <fmt/format.h>
#include <openssl/evp.h>
#include <openssl/rand.h>
#include <xxhash.h>

#include <array>

#include "renderer/core/error.h"

namespace farlight {
namespace {

constexpr size_t kDigestBytes = 32;

void Check(int openssl_result) {
  if (openssl_result != 1) Fail(ErrorCode::kInternal, "OpenSSL failed");
}

}  // namespace

Digester::Digester() : context_(EVP_MD_CTX_new(), EVP_MD_CTX_free) {
  Check(EVP_DigestInit_ex(context_.get(), EVP_sha256(), nullptr));
}

void Digester::Add(std::string_view bytes) {
  Check(EVP_DigestUpdate(context_.get(), bytes.data(), bytes.size()));
}

std::string Digester::Finish() {
  std::array<uint8_t, kDigestBytes> bytes{};
  Check(EVP_DigestFinal_ex(context_.get(), bytes.data(), nullptr));
  return fmt::format("{:02x}", fmt::join(bytes, ""));
}

std::string DigestOf(std::string_view bytes) {
  Digester digester;
  digester.Add(bytes);
  return digester.Finish();
}

bool IsDigest(std::string_view text) {
  return text.size() == 2 * kDigestBytes &&
         text.find_first_not_of("0123456789abcdef") == std::string_view::npos;
}

std::string RandomId() {
  std::array<uint8_t, 16> bytes{};
  Check(RAND_bytes(bytes.data(), bytes.size()));
  return fmt::format("{:02x}", fmt::join(bytes, ""));
}

uint64_t HashBytes(const void* bytes, size_t size, uint64_t seed) {
  return XXH3_64bits_withSeed(bytes, size, seed);
}

}  // namespace farlight
