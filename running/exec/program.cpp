#include "running/exec/program.h"

#include <cstdlib>
#include <utility>

#include "input/suggest.h"
#include "running/exec/child_process.h"
#include "running/exec/exec_policy.h"
#include "running/exec/secrets.h"

namespace scalerace::exec {
namespace {

constexpr const char* kTimeoutVariable = "SCALERACE_POLICY_TIMEOUT";
constexpr size_t kLongestLineShown = 2000;

Duration reply_timeout() {
  const char* text = std::getenv(kTimeoutVariable);
  if (text == nullptr || *text == '\0') return 10s;
  const std::optional<Duration> timeout = parse_duration(text);
  if (timeout && *timeout > 0s) return *timeout;
  throw InputError({kTimeoutVariable}, backticked(text) + " is not a duration above zero",
                   "Write it as 30s or 5m.");
}

std::string shown(std::string_view line) {
  if (line.empty()) return "nothing";
  return std::string(line.substr(0, kLongestLineShown)) + (line.size() > kLongestLineShown ? "..." : "");
}

}  // namespace

Program::Program(const std::string& command)
    : Program(command, [command, timeout = reply_timeout()] {
        return std::make_unique<ChildProcess>(command, timeout);
      }) {}

Program::Program(std::string command, Launch launch)
    : command_(std::move(command)), launch_(std::move(launch)) {
  idle_.push_back(start([this](const Json& reply) { declaration_ = read_declaration(reply); }));
}

std::unique_ptr<Channel> Program::acquire() {
  if (const std::lock_guard lock(mutex_); !idle_.empty()) {
    std::unique_ptr<Channel> process = std::move(idle_.back());
    idle_.pop_back();
    return process;
  }
  return start([this](const Json& reply) {
    if (read_declaration(reply) == declaration_) return;
    refuse_reply("changed its declaration", "Declare the same at every start.");
  });
}

void Program::release(std::unique_ptr<Channel> process) {
  if (!process || !declaration_.stateless) return;
  const std::lock_guard lock(mutex_);
  idle_.push_back(std::move(process));
}

void Program::exchange(Channel& process, const Json& message, const std::string& occasion,
                       const std::function<void(const Json& reply)>& read) const {
  const std::string line = message.dump(-1, ' ', false, Json::error_handler_t::replace);
  try {
    read(parse_reply(process.exchange(line)));
  } catch (const InputError& error) {
    throw PolicyFailure(
        InputError({"exec:" + hide_environment(command_)}, std::string("the program ") + error.what(),
                   error.hint()),
        {"when:     " + occasion, "sent:     " + shown(line), "received: " + shown(process.received())});
  }
}

std::unique_ptr<Channel> Program::start(const std::function<void(const Json& reply)>& read) const {
  auto process = launch_();
  exchange(*process, {{"version", kProtocolVersion}}, "at its start", read);
  return process;
}

}  // namespace scalerace::exec
