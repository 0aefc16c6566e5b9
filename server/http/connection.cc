// The only file that includes Beast.
#include "server/http/connection.h"

#include <boost/asio/io_context.hpp>
#include <boost/beast/core.hpp>
#include <boost/beast/http.hpp>
#include <boost/beast/websocket.hpp>

#include "renderer/core/error.h"
#include "renderer/core/text.h"
#include "server/http/errors.h"

namespace farlight::http {
namespace {

namespace asio = boost::asio;
namespace beast = boost::beast;
namespace web = beast::http;
using beast::error_code;
using Clock = std::chrono::steady_clock;

constexpr size_t kPieceBytes = 256 << 10;

Clock::time_point In(const limits::Limit& seconds) {
  return Clock::now() + std::chrono::seconds(seconds.value);
}

// A socket as Beast's synchronous stream.
// NOLINTBEGIN(readability-identifier-naming): Beast's names.
struct Stream {
  using executor_type = asio::io_context::executor_type;

  // Beast wants one for its timers, which are not used.
  static executor_type get_executor() {
    static asio::io_context unused;
    return unused.get_executor();
  }

  template <typename Buffers>
  size_t read_some(const Buffers& buffers, error_code& error) {
    return Move(buffers, error, [&](asio::mutable_buffer b) {
      return socket.Read({static_cast<char*>(b.data()), b.size()}, deadline);
    });
  }
  template <typename Buffers>
  size_t write_some(const Buffers& buffers, error_code& error) {
    // A header's many small pieces go as one.
    std::array<char, 4096> joined;
    const size_t size = asio::buffer_copy(asio::buffer(joined), buffers);
    return Move(buffers, error, [&](asio::const_buffer b) {
      if (b.size() < size) b = {joined.data(), size};
      return socket.Write({static_cast<const char*>(b.data()), b.size()},
                          patient ? Clock::time_point::max() : In(limits::stall_s));
    });
  }
  template <typename Buffers>
  size_t read_some(const Buffers& buffers);
  template <typename Buffers>
  size_t write_some(const Buffers& buffers);

  template <typename Buffers, typename Work>
  static size_t Move(const Buffers& buffers, error_code& error, const Work& work) {
    error = {};
    for (const auto buffer : beast::buffers_range_ref(buffers)) {
      if (buffer.size() == 0) continue;
      const size_t count = work(buffer);
      if (count == 0) error = asio::error::eof;
      return count;
    }
    return 0;
  }

  net::Socket& socket;
  Clock::time_point deadline;  // Of reads.
  bool patient = false;        // Writes have none.
};

void teardown(beast::role_type /*role*/, Stream& stream, error_code& /*error*/) {
  stream.socket.Shut();
}
// NOLINTEND(readability-identifier-naming)

class BeastExchange final : public Exchange {
 public:
  BeastExchange(net::Socket& socket, beast::flat_buffer& buffer)
      : stream_{socket, In(limits::header_s)}, buffer_(buffer) {}

  // Returns whether the connection goes on.
  bool Run(const Handler& handler) {
    Response response;
    try {
      if (!ReadHeader()) return false;
      response = handler(*this);
    } catch (const std::exception& exception) {
      response = ResponseTo(exception);
      if (socket_) Send(response.body);
    }
    return socket_ ? CloseSocket() : Answer(std::move(response));
  }

  void ReadBody(const limits::Limit& limit,
                const std::function<void(std::string_view)>& take) override {
    const std::scoped_lock turn(stream_.socket.turn);
    limit.Check(parser_.content_length().value_or(0), "the request has {} bytes");
    error_code error;
    if (Lowercase(Header("expect")) == "100-continue")
      asio::write(stream_, asio::buffer(std::string_view("HTTP/1.1 100 Continue\r\n\r\n")), error);
    buffer_.reserve(kPieceBytes);
    std::string piece(
        std::min<uint64_t>(parser_.content_length().value_or(kPieceBytes), kPieceBytes), '\0');
    for (uint64_t total = 0; !parser_.is_done();) {
      stream_.deadline = In(limits::stall_s);
      parser_.get().body() = {piece.data(), piece.size(), true};
      web::read_some(stream_, buffer_, parser_, error);
      if (error && error != web::error::need_buffer)
        Reject("the request's body stalled, was cut short or is malformed");
      const size_t count = piece.size() - parser_.get().body().size;
      limit.Check(total += count, "the request has at least {} bytes");
      take({piece.data(), count});
    }
  }

  void Upgrade() override {
    if (!beast::websocket::is_upgrade(parser_.get())) Reject("this address takes a WebSocket");
    const std::scoped_lock turn(stream_.socket.turn);
    socket_ = std::make_unique<beast::websocket::stream<Stream&, false>>(stream_);
    socket_->read_message_max(limits::socket_message_bytes.value);
    socket_->auto_fragment(false);
    socket_->binary(true);
    error_code error;
    socket_->accept(parser_.get(), error);
    if (error) Shut();
    stream_.deadline = Clock::time_point::max();
    stream_.patient = true;
  }

  std::optional<std::string> Receive() override {
    const std::scoped_lock turn(stream_.socket.turn);
    error_code error;
    buffer_.clear();
    socket_->read(buffer_, error);
    return error ? std::nullopt : std::optional(beast::buffers_to_string(buffer_.data()));
  }

  bool Send(std::string_view bytes) override {
    const std::scoped_lock turn(stream_.socket.turn);
    error_code error;
    socket_->write(asio::buffer(bytes), error);
    return !error;
  }

  bool open() const override { return stream_.socket.open(); }
  void Shut() override { stream_.socket.Shut(); }

 private:
  bool ReadHeader() {
    const std::scoped_lock turn(stream_.socket.turn);
    parser_.header_limit(limits::header_bytes.value);
    parser_.body_limit(std::numeric_limits<uint64_t>::max());
    error_code error;
    limits::header_bytes.Check(web::read_header(stream_, buffer_, parser_, error),
                               "the header has {} bytes");
    if (error == web::error::header_limit)
      limits::header_bytes.Refuse(limits::header_bytes.value, "the header has over {} bytes");
    if (error == web::error::end_of_stream || error == web::error::partial_message ||
        error == asio::error::eof)
      return false;
    if (error) Reject("the request is not HTTP: {}", error.message());
    const std::string_view target = parser_.get().target();
    method = parser_.get().method_string();
    path = target.substr(0, target.find('?'));
    for (const auto& field : parser_.get())
      headers[Lowercase(field.name_string())] += field.value();
    return true;
  }

  bool Answer(Response answer) {
    const std::scoped_lock turn(stream_.socket.turn);
    web::response<web::string_body> response(static_cast<web::status>(answer.status), 11,
                                             std::move(answer.body));
    response.set(web::field::content_type, answer.type);
    response.set(web::field::cache_control, "no-cache");
    response.set("X-Content-Type-Options", "nosniff");
    response.set("Referrer-Policy", "no-referrer");
    response.set("Content-Security-Policy",
                 "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'");
    const bool goes_on = parser_.is_done() && parser_.keep_alive();
    response.keep_alive(goes_on);
    response.prepare_payload();
    if (method == "HEAD") response.body().clear();
    error_code error;
    web::write(stream_, response, error);
    if (!error && !parser_.is_done()) stream_.socket.Linger();
    return goes_on && !error;
  }

  bool CloseSocket() {
    const std::scoped_lock turn(stream_.socket.turn);
    stream_.socket.Linger();
    return false;
  }

  Stream stream_;
  beast::flat_buffer& buffer_;
  web::request_parser<web::buffer_body> parser_;
  std::unique_ptr<beast::websocket::stream<Stream&, false>> socket_;
};

}  // namespace

void Converse(net::Socket& socket, const Handler& handler) {
  beast::flat_buffer buffer;
  while (BeastExchange(socket, buffer).Run(handler)) {
  }
}

}  // namespace farlight::http
