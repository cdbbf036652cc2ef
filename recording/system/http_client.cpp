#include <boost/asio/ssl.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http.hpp>
#include <deque>
#include <optional>
#include <utility>

#include "recording/system/http.h"
#include "recording/system/io.h"

namespace scalerace::recording {

namespace http = boost::beast::http;
using ErrorCode = boost::system::error_code;

struct HttpClient::Pool {
  struct Connection {
    asio::ssl::stream<asio::ip::tcp::socket> stream;
    boost::beast::flat_buffer buffer{};
  };

  Loop& loop;
  uint16_t port;
  bool tls;
  // The server is our own child with a self-signed certificate, so there is nothing to verify.
  asio::ssl::context ssl{asio::ssl::context::tls_client};
  std::vector<std::unique_ptr<Connection>> idle{};
  // A process may have only about a thousand files open, so further requests wait for a turn.
  int free_turns = 64;
  std::deque<std::shared_ptr<Exchange>> waiting{};
};

// One request and its response.
class HttpClient::Exchange : public std::enable_shared_from_this<Exchange> {
 public:
  Exchange(Pool& pool, const Request& request, ResponseReader reader)
      : pool_(&pool), reader_(std::move(reader)) {
    request_.method_string(request.method);
    request_.target(request.target);
    for (const auto& [name, value] : request.headers) request_.set(name, value);
    request_.set(http::field::host, "127.0.0.1");
    request_.body() = request.body;
    request_.prepare_payload();
  }

  void start() {
    reused_ = !pool_->idle.empty();
    if (!reused_) return connect();
    connection_ = std::move(pool_->idle.back());
    pool_->idle.pop_back();
    write();
  }

 private:
  // The completion handler that goes on with `step`.
  struct Next {
    std::shared_ptr<Exchange> exchange;
    void (Exchange::*step)();

    void operator()(const ErrorCode& error, size_t /*bytes*/ = 0) const {
      if (error && error != http::error::need_buffer) return exchange->fail(error);
      (*exchange.*step)();
    }
  };
  Next then(void (Exchange::*step)()) { return {shared_from_this(), step}; }

  void with_stream(auto use) {
    pool_->tls ? use(connection_->stream) : use(connection_->stream.next_layer());
  }

  void connect() {
    connection_.reset(new Pool::Connection{{pool_->loop.io(), pool_->ssl}});
    connection_->stream.next_layer().async_connect(loopback(pool_->port), then(&Exchange::shake_hands));
  }

  void shake_hands() {
    connection_->stream.next_layer().set_option(asio::ip::tcp::no_delay(true));
    if (!pool_->tls) return write();
    connection_->stream.async_handshake(asio::ssl::stream_base::client, then(&Exchange::write));
  }

  void write() {
    parser_.emplace().body_limit(UINT64_MAX);
    with_stream([this](auto& stream) { http::async_write(stream, request_, then(&Exchange::read)); });
  }

  void read() {
    parser_->get().body().data = bytes_.data();
    parser_->get().body().size = bytes_.size();
    with_stream([this](auto& stream) {
      http::async_read_some(stream, connection_->buffer, *parser_, then(&Exchange::pass_on));
    });
  }

  void pass_on() {
    const auto& message = parser_->get();
    if (!std::exchange(head_passed_, true)) {
      Response head{static_cast<int>(message.result_int())};
      for (const auto& field : message) head.headers.emplace(field.name_string(), field.value());
      reader_.on_head(head);
    }
    const size_t size = bytes_.size() - message.body().size;
    if (size > 0 && !reader_.on_body({bytes_.data(), size})) return;
    if (!parser_->is_done()) return read();
    if (parser_->keep_alive()) pool_->idle.push_back(std::move(connection_));
    reader_.on_end("");
  }

  // The server closes connections that are idle.
  void fail(const ErrorCode& error) {
    if (reused_ && !head_passed_) return start();
    reader_.on_end(error.message());
  }

  Pool* pool_;
  ResponseReader reader_;
  http::request<http::string_body> request_;
  std::unique_ptr<Pool::Connection> connection_;
  bool reused_ = false;
  std::optional<http::response_parser<http::buffer_body>> parser_;
  bool head_passed_ = false;
  std::array<char, 16384> bytes_{};
};

HttpClient::HttpClient(Loop& loop, uint16_t port, bool tls) : pool_(new Pool{loop, port, tls}) {}
HttpClient::~HttpClient() = default;

void HttpClient::stream(const Request& request, ResponseReader reader) const {
  std::make_shared<Exchange>(*pool_, request, std::move(reader))->start();
}

void HttpClient::send(const Request& request, std::function<void(const Response&)> done) const {
  const auto whole = std::make_shared<Response>();
  const auto on_end = [pool = pool_.get(), whole, then = std::move(done)](const std::string& error) {
    if (pool->waiting.empty()) {
      ++pool->free_turns;
    } else {
      pool->waiting.front()->start();
      pool->waiting.pop_front();
    }
    then(error.empty() ? *whole : Response{.body = error});
  };
  const auto exchange = std::make_shared<Exchange>(
      *pool_, request,
      ResponseReader{[whole](const Response& head) { *whole = head; },
                     [whole](std::string_view bytes) { return !whole->body.append(bytes).empty(); }, on_end});
  if (pool_->free_turns == 0) return pool_->waiting.push_back(exchange);
  --pool_->free_turns;
  exchange->start();
}

}  // namespace scalerace::recording
