#include "server/http/http_server.h"

#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/beast/core.hpp>
#include <boost/beast/http.hpp>
#include <thread>

#include "renderer/core/error.h"
#include "renderer/core/text.h"

namespace farlight {
namespace {

namespace asio = boost::asio;
namespace beast = boost::beast;
namespace http = beast::http;
using asio::ip::tcp;
using Request = http::request<http::empty_body>;
using Response = http::response<http::string_body>;

Response Route(const Request& request) {
  const std::string_view target = request.target();
  const std::string_view path = target.substr(0, target.find('?'));
  Response response(http::status::ok, request.version(), "ok\n");
  if (path != "/healthz" && path != "/readyz") {
    response = {http::status::not_found, request.version(), "not found; try /healthz or /readyz\n"};
  } else if (request.method() != http::verb::get && request.method() != http::verb::head) {
    response = {http::status::method_not_allowed, request.version(), "use GET\n"};
    response.set(http::field::allow, "GET, HEAD");
  }
  response.set(http::field::content_type, "text/plain");
  response.set("X-Content-Type-Options", "nosniff");
  response.keep_alive(false);
  response.prepare_payload();
  if (request.method() == http::verb::head) response.body().clear();
  return response;
}

struct Exchange {
  beast::tcp_stream stream;
  beast::flat_buffer buffer;
  Request request;
  Response response;
};

void Serve(tcp::socket socket) {
  const auto exchange = std::make_shared<Exchange>(Exchange{beast::tcp_stream(std::move(socket))});
  exchange->stream.expires_after(std::chrono::seconds(10));
  http::async_read(exchange->stream, exchange->buffer, exchange->request,
                   [exchange](beast::error_code error, size_t /*bytes*/) {
                     if (error) return;
                     exchange->response = Route(exchange->request);
                     http::async_write(
                         exchange->stream, exchange->response,
                         [exchange](beast::error_code /*error*/, size_t /*bytes*/) {});
                   });
}

}  // namespace

class HttpServer::Listener {
 public:
  Listener(const std::string& host, const std::string& port)
      : acceptor_(context_, tcp::resolver(context_).resolve(host, port).begin()->endpoint()) {
    Accept();
    thread_ = std::jthread([this] { context_.run(); });
  }
  Listener(const Listener&) = delete;
  Listener& operator=(const Listener&) = delete;
  ~Listener() { context_.stop(); }

  uint16_t port() const { return acceptor_.local_endpoint().port(); }

 private:
  void Accept() {
    acceptor_.async_accept([this](beast::error_code error, tcp::socket socket) {
      if (!error) Serve(std::move(socket));
      // With no descriptor free, trying again at once would spin.
      pause_.expires_after(std::chrono::milliseconds(error ? 100 : 0));
      pause_.async_wait([this](beast::error_code /*error*/) { Accept(); });
    });
  }

  asio::io_context context_;
  tcp::acceptor acceptor_;
  asio::steady_timer pause_{context_};
  std::jthread thread_;
};

HttpServer::HttpServer(const std::string& address) {
  const size_t colon = address.rfind(':');
  const std::string host = address.substr(0, colon);
  try {
    listener_ = std::make_unique<Listener>(
        host.starts_with('[') ? host.substr(1, host.size() - 2) : host, address.substr(colon + 1));
  } catch (const boost::system::system_error& error) {
    Fail(ErrorCode::kUnavailable, "cannot listen for HTTP on {}: {}", Printable(address),
         error.code().message());
  }
  address_ = fmt::format("{}:{}", host, listener_->port());
}

HttpServer::~HttpServer() = default;

}  // namespace farlight
