#include "recording/system/http.h"

#include <doctest/doctest.h>

#include <optional>
#include <set>
#include <thread>

#include "input/input_error.h"

namespace scalerace::recording {
namespace {

const std::atomic<bool> kNeverStop = false;

Response fetch(Loop& loop, const HttpClient& client, const Request& request) {
  std::optional<Response> response;
  client.send(request, [&](const Response& whole) { response = whole; });
  loop.wait_for("a response", [&] { return response.has_value(); });
  return *response;
}

TEST_CASE("large bodies pass both ways, on a connection that is used again") {
  Loop loop(kNeverStop);
  const HttpClient client(
      loop,
      serve(loop,
            [](const Request& request, const auto& reply) {
              reply->send({201, {{"Seen", request.method + request.target}}, request.body});
            }),
      false);
  for (const size_t size : {size_t{0}, size_t{3'000'000}, size_t{5}}) {
    const Response response = fetch(loop, client, {"PUT", "/a?b=c", {}, std::string(size, 'x')});
    CHECK(response.status == 201);
    CHECK(response.headers.at("Seen") == "PUT/a?b=c");
    CHECK(response.body == std::string(size, 'x'));
  }
}

TEST_CASE("thousands of requests at once share a few connections") {
  Loop loop(kNeverStop);
  std::set<std::shared_ptr<Reply>> connections;
  const HttpClient client(
      loop,
      serve(loop,
            [&](const Request&, const auto& reply) { (*connections.insert(reply).first)->send({200}); }),
      false);
  int answered = 0;
  for (int sent = 0; sent < 2000; ++sent)
    client.send({.target = "/"}, [&](const Response& response) { answered += int{response.ok()}; });
  loop.wait_for("all", [&] { return answered == 2000; });
  CHECK(connections.size() <= 64);
}

TEST_CASE("a late timer voids the run") {
  Loop loop(kNeverStop);
  loop.keep_time();
  for (int step = 0; step < 30; ++step) loop.after(0s, [] { std::this_thread::sleep_for(50ms); });
  bool done = false;
  loop.after(1ms, [&] { done = true; });
  CHECK_THROWS_AS(loop.run_until([&] { return done; }), InputError);
}

TEST_CASE("a stream's pieces arrive before it ends") {
  Loop loop(kNeverStop);
  std::shared_ptr<Reply> open;
  const HttpClient client(loop,
                          serve(loop,
                                [&](const Request&, const auto& reply) {
                                  (open = reply)->begin({200});
                                  reply->write("first");
                                }),
                          false);
  std::string received;
  std::optional<std::string> error;
  client.stream({.target = "/"}, {[](const Response&) {},
                                  [&](std::string_view bytes) { return !received.append(bytes).empty(); },
                                  [&](const std::string& why) { error = why; }});
  loop.wait_for("the first piece", [&] { return received == "first"; });
  CHECK(!error);
  open->end();
  loop.wait_for("the end", [&] { return error.has_value(); });
  CHECK(error == "");
}

TEST_CASE("a request that nobody answers has the status 0") {
  Loop loop(kNeverStop);
  const HttpClient client(loop, serve(loop, [](const Request&, const auto&) {}), false);
  CHECK(fetch(loop, client, {.target = "/"}).status == 0);
}

TEST_CASE("no port is handed out twice") {
  Loop loop(kNeverStop);
  std::set<uint16_t> ports;
  for (int turn = 0; turn < 500; ++turn) ports.insert(free_port(loop));
  CHECK(ports.size() == 500);
}

TEST_CASE("a form is decoded") {
  CHECK(parse_form("a=app%3Dweb&b=x+y&c=100%") ==
        std::map<std::string, std::string>{{"a", "app=web"}, {"b", "x y"}, {"c", "100%"}});
}

}  // namespace
}  // namespace scalerace::recording
