#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>

struct evp_md_ctx_st;

namespace farlight {

/// SHA-256 of bytes that arrive in pieces. A digest is 64 lower-case hexadecimal digits.
class Digester {
 public:
  Digester();
  void Add(std::string_view bytes);
  std::string Finish();

 private:
  std::unique_ptr<evp_md_ctx_st, void (*)(evp_md_ctx_st*)> context_;
};

std::string DigestOf(std::string_view bytes);
bool IsDigest(std::string_view text);

/// Returns 128 unguessable bits as hexadecimal digits.
std::string RandomId();

/// A quick hash that is the same in every run: for ordering and cache keys, not for secrets.
uint64_t HashBytes(const void* bytes, size_t size, uint64_t seed);

/// @pre T has no padding and no pointers.
template <typename T>
uint64_t HashSpan(std::span<const T> values, uint64_t seed = 0) {
  return HashBytes(values.data(), values.size_bytes(), seed);
}

/// Hashes values that have no padding and no pointers.
template <typename... T>
uint64_t Hash(const T&... values) {
  uint64_t hash = 0;
  ((hash = HashBytes(&values, sizeof(values), hash)), ...);
  return hash;
}

}  // namespace farlight
