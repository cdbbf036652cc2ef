#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <string_view>

#include "recording/system/loop.h"

namespace scalerace::recording {

// HTTP on loopback. No other address can be given.

using Headers = std::map<std::string, std::string>;

struct Request {
  std::string method = "GET";
  std::string target;
  Headers headers;
  std::string body;
};

struct Response {
  int status = 0;  // 0 if there was no answer; then `body` says why
  Headers headers;
  std::string body;

  bool ok() const { return status / 100 == 2; }
};

// The fields of a query or of a form, decoded.
std::map<std::string, std::string> parse_form(std::string_view text);

// Takes a response piece by piece, as a watch needs.
struct ResponseReader {
  std::function<void(const Response& head)> on_head;
  std::function<bool(std::string_view bytes)> on_body;   // false closes the connection
  std::function<void(const std::string& error)> on_end;  // empty if the response was whole
};

// Keeps its connections open for further requests. The loop must not run once it is gone.
class HttpClient {
 public:
  HttpClient(Loop& loop, uint16_t port, bool tls);
  ~HttpClient();

  void send(const Request& request, std::function<void(const Response&)> done) const;
  void stream(const Request& request, ResponseReader reader) const;

 private:
  struct Pool;
  class Exchange;
  std::unique_ptr<Pool> pool_;
};

// The way back to a client. Either `send`, or `begin`, any number of `write`, and `end`.
class Reply {
 public:
  virtual ~Reply() = default;
  virtual void send(const Response& response) = 0;  // the status 0 resets the connection
  virtual void begin(const Response& head) = 0;
  virtual bool write(std::string_view bytes) = 0;  // false once the client has gone
  virtual void end() = 0;
};

using Handler = std::function<void(const Request&, const std::shared_ptr<Reply>&)>;

// Serves on a free port for as long as the loop lives, and returns that port.
uint16_t serve(Loop& loop, Handler handler);

// For a program to listen on.
uint16_t free_port(Loop& loop);

inline std::string url_of(uint16_t port, const std::string& scheme = "http") {
  return scheme + "://127.0.0.1:" + std::to_string(port);
}

}  // namespace scalerace::recording
