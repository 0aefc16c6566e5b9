#include "server/net/socket.h"

#include <openssl/err.h>
#include <openssl/ssl.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <array>

#include "renderer/core/error.h"
#include "renderer/core/text.h"

namespace farlight::net {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

TlsContext MakeTlsContext(const TlsFiles& files) {
  if (files.certificate.empty()) return nullptr;
  TlsContext context(SSL_CTX_new(TLS_server_method()), SSL_CTX_free);
  SSL_CTX_set_min_proto_version(context.get(), TLS1_2_VERSION);
  SSL_CTX_set_mode(context.get(), SSL_MODE_ENABLE_PARTIAL_WRITE);
  if (SSL_CTX_use_certificate_chain_file(context.get(), files.certificate.c_str()) != 1)
    Reject("--tls-cert: {} cannot be read as a PEM certificate",
           Quoted(files.certificate.string()));
  if (SSL_CTX_use_PrivateKey_file(context.get(), files.key.c_str(), SSL_FILETYPE_PEM) != 1 ||
      SSL_CTX_check_private_key(context.get()) != 1)
    Reject("--tls-key: {} cannot be read as that certificate's PEM key",
           Quoted(files.key.string()));
  return context;
}

Socket::Socket(int descriptor, const TlsContext& tls)
    : descriptor_(descriptor), tls_(tls ? SSL_new(tls.get()) : nullptr, SSL_free) {
  if (!tls_) return;
  SSL_set_fd(tls_.get(), descriptor);
  SSL_set_accept_state(tls_.get());
}

Socket::~Socket() { close(descriptor_); }

template <typename Move>
size_t Socket::Retry(bool reads, Deadline deadline, const Move& move) {
  for (;;) {
    if (tls_) ERR_clear_error();
    const ssize_t count = move();
    if (count > 0) return count;
    bool wants_input = reads;
    if (tls_) {
      const int cause = SSL_get_error(tls_.get(), static_cast<int>(count));
      if (cause != SSL_ERROR_WANT_READ && cause != SSL_ERROR_WANT_WRITE) return 0;
      wants_input = cause == SSL_ERROR_WANT_READ;
    } else if (count == 0 || (errno != EAGAIN && errno != EINTR)) {
      return 0;
    }
    const auto left = std::chrono::ceil<std::chrono::milliseconds>(
        std::min<Clock::duration>(deadline - Clock::now(), 1h));
    if (left <= 0ms) return 0;
    pollfd wait{descriptor_, static_cast<int16_t>(wants_input ? POLLIN : POLLOUT), 0};
    if (reads) turn.unlock();
    poll(&wait, 1, static_cast<int>(left.count()));
    if (reads) turn.lock();
  }
}

size_t Socket::Read(std::span<char> bytes, Deadline deadline) {
  const auto size = static_cast<int>(std::min<size_t>(bytes.size(), 1 << 30));
  return Retry(true, deadline, [&] {
    return tls_ ? SSL_read(tls_.get(), bytes.data(), size)
                : recv(descriptor_, bytes.data(), size, 0);
  });
}

size_t Socket::Write(std::span<const char> bytes, Deadline deadline) {
  const auto size = static_cast<int>(std::min<size_t>(bytes.size(), 1 << 30));
  return Retry(false, deadline, [&] {
    return tls_ ? SSL_write(tls_.get(), bytes.data(), size)
                : send(descriptor_, bytes.data(), size, MSG_NOSIGNAL);
  });
}

bool Socket::open() const {
  pollfd wait{descriptor_, POLLRDHUP, 0};
  return poll(&wait, 1, 0) <= 0;
}

void Socket::Shut() const { shutdown(descriptor_, SHUT_RDWR); }

void Socket::Linger() {
  if (tls_) SSL_shutdown(tls_.get());
  tls_.reset();
  shutdown(descriptor_, SHUT_WR);
  std::array<char, 1 << 16> unread{};
  for (const Deadline end = Clock::now() + 2s; Clock::now() < end && Read(unread, end) > 0;) {
  }
}

}  // namespace farlight::net
