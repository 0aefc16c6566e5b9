#pragma once

#include <chrono>
#include <filesystem>
#include <memory>
#include <mutex>
#include <span>

struct ssl_ctx_st;
struct ssl_st;

namespace farlight::net {

/// PEM files. Both are empty for no TLS.
struct TlsFiles {
  std::filesystem::path certificate;
  std::filesystem::path key;
};

using TlsContext = std::shared_ptr<ssl_ctx_st>;

/// Null for no TLS. Throws Error if the files are not a certificate and its key.
TlsContext MakeTlsContext(const TlsFiles& files);

/// A connection whose reads and writes wait until a deadline, with or without TLS.
///
/// Both need `turn` to be held. A read lets go of it while it waits, so that another thread can
/// write a whole message meanwhile.
class Socket {
 public:
  using Deadline = std::chrono::steady_clock::time_point;

  /// Takes over a descriptor that does not block.
  Socket(int descriptor, const TlsContext& tls);
  Socket(const Socket&) = delete;
  Socket& operator=(const Socket&) = delete;
  ~Socket();

  /// These return how many bytes have moved, or 0 once the connection or the time has ended.
  size_t Read(std::span<char> bytes, Deadline deadline);
  size_t Write(std::span<const char> bytes, Deadline deadline);

  /// Any thread may call these two.
  bool open() const;
  void Shut() const;

  /// Reads what is still coming for a moment, or the peer might lose the answer to a reset.
  void Linger();

  std::mutex turn;

 private:
  template <typename Move>
  size_t Retry(bool reads, Deadline deadline, const Move& move);

  int descriptor_;
  std::unique_ptr<ssl_st, void (*)(ssl_st*)> tls_;
};

}  // namespace farlight::net
