#include <boost/asio/write.hpp>
#include <boost/beast/core/buffers_to_string.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http.hpp>
#include <charconv>
#include <deque>
#include <optional>
#include <random>
#include <sstream>
#include <utility>

#include "input/text.h"
#include "recording/system/http.h"
#include "recording/system/io.h"

namespace scalerace::recording {
namespace {

namespace http = boost::beast::http;
using ErrorCode = boost::system::error_code;

class ServedConnection final : public Reply, public std::enable_shared_from_this<ServedConnection> {
 public:
  ServedConnection(asio::ip::tcp::socket socket, Handler handler)
      : socket_(std::move(socket)), handler_(std::move(handler)) {
    socket_.set_option(asio::ip::tcp::no_delay(true));
  }

  void read() {
    parser_.emplace().body_limit(UINT64_MAX);
    http::async_read(socket_, buffer_, *parser_, [self = shared_from_this()](const ErrorCode& error, size_t) {
      if (!error) self->handler_(self->request(), self);
    });
  }

  void send(const Response& response) override {
    if (response.status == 0) {
      socket_.set_option(asio::socket_base::linger(true, 0));
      return socket_.close();
    }
    http::response<http::string_body> message = message_of(response);
    message.body() = response.body;
    message.prepare_payload();
    queue((std::ostringstream() << message).str());
    read();
  }

  void begin(const Response& head) override {
    http::response<http::string_body> message = message_of(head);
    message.chunked(true);
    message.keep_alive(false);
    queue((std::ostringstream() << message.base()).str());
  }

  bool write(std::string_view bytes) override {
    if (!bytes.empty()) queue(boost::beast::buffers_to_string(http::make_chunk(asio::buffer(bytes))));
    return !broken_;
  }

  void end() override { queue(boost::beast::buffers_to_string(http::make_chunk_last())); }

 private:
  Request request() const {
    const auto& message = parser_->get();
    Request made{std::string(message.method_string()), std::string(message.target()), {}, message.body()};
    for (const auto& field : message) made.headers.emplace(field.name_string(), field.value());
    return made;
  }

  static http::response<http::string_body> message_of(const Response& response) {
    http::response<http::string_body> message;
    message.result(static_cast<unsigned>(response.status));
    for (const auto& [name, value] : response.headers) message.set(name, value);
    message.erase(http::field::content_length);
    message.erase(http::field::transfer_encoding);
    return message;
  }

  void queue(std::string bytes) {
    if (broken_) return;
    unsent_.push_back(std::move(bytes));
    if (unsent_.size() == 1) flush();
  }

  void flush() {
    asio::async_write(socket_, asio::buffer(unsent_.front()),
                      [self = shared_from_this()](const ErrorCode& error, size_t) {
                        self->broken_ = error.failed();
                        self->unsent_.pop_front();
                        if (!error && !self->unsent_.empty()) self->flush();
                      });
  }

  asio::ip::tcp::socket socket_;
  Handler handler_;
  boost::beast::flat_buffer buffer_;
  std::optional<http::request_parser<http::string_body>> parser_;
  std::deque<std::string> unsent_;
  bool broken_ = false;
};

void accept_next(const std::shared_ptr<asio::ip::tcp::acceptor>& acceptor, const Handler& handler) {
  acceptor->async_accept([acceptor, handler](const ErrorCode& error, asio::ip::tcp::socket socket) {
    if (error) declare_void("a stand-in could not take a connection: " + error.message());
    std::make_shared<ServedConnection>(std::move(socket), handler)->read();
    accept_next(acceptor, handler);
  });
}

std::string percent_decoded(std::string_view text) {
  std::string decoded;
  for (size_t at = 0; at < text.size(); ++at) {
    unsigned char letter = text[at] == '+' ? ' ' : text[at];
    if (letter == '%' && at + 2 < text.size()) {
      std::from_chars(&text[at + 1], &text[at + 1] + 2, letter, 16);
      at += 2;
    }
    decoded += static_cast<char>(letter);
  }
  return decoded;
}

}  // namespace

std::map<std::string, std::string> parse_form(std::string_view text) {
  std::map<std::string, std::string> form;
  for (const std::string_view field : tokens_of(text, "&")) {
    const auto [name, value] = cut(field, '=');
    form[percent_decoded(name)] = percent_decoded(value);
  }
  return form;
}

uint16_t serve(Loop& loop, Handler handler) {
  const auto acceptor = std::make_shared<asio::ip::tcp::acceptor>(loop.io(), loopback(0));
  accept_next(acceptor, handler);
  return acceptor->local_endpoint().port();
}

// Linux gives the ports from 32768 to any connection, and so might give one away before its program takes it.
// The first is random, since other recordings may share this loopback.
uint16_t free_port(Loop& loop) {
  static unsigned next = std::random_device()() % 10'000;
  for (int tries = 0; tries < 1000; ++tries) {
    const auto port = static_cast<uint16_t>(20'000 + next++ % 10'000);
    ErrorCode taken;
    asio::ip::tcp::acceptor(loop.io(), asio::ip::tcp::v4()).bind(loopback(port), taken);
    if (!taken) return port;
  }
  declare_void("no port is free");
}

}  // namespace scalerace::recording
