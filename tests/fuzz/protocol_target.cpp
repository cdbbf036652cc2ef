#include <fmt/core.h>

#include <deque>
#include <map>

#include "running/exec/exec_policy.h"
#include "running/exec/replies.h"
#include "tests/fuzz/properties.h"
#include "tests/fuzz/targets.h"

namespace scalerace::fuzz {
namespace {

// Gives each decision its lines' answers in turn, and then null. An answer after `!` is the whole reply.
class ScriptedProgram : public exec::Channel {
 public:
  explicit ScriptedProgram(const std::vector<std::string_view>& lines) : declaration_(lines.front()) {
    for (const std::string_view line : std::span(lines).subspan(1)) {
      const std::string_view decision = line.substr(0, line.find(' '));
      answers_[std::string(decision)].push_back(trimmed(line.substr(decision.size())));
    }
  }

  std::string_view exchange(std::string line) override {
    const exec::Json message = exec::Json::parse(line);
    reply_ = message.contains("id") ? reply_to(message) : std::string(declaration_);
    return reply_;
  }
  std::string_view received() const override { return reply_; }

 private:
  std::string reply_to(const exec::Json& question) {
    std::deque<std::string_view>& left = answers_[question.at("decision").get<std::string>()];
    const std::string_view answer = left.empty() ? "null" : left.front();
    if (!left.empty()) left.pop_front();
    if (answer.starts_with('!')) return std::string(answer.substr(1));
    return fmt::format(R"({{"id": {}, "answer": {}}})", question.at("id").get<int>(), answer);
  }

  std::string_view declaration_;
  std::map<std::string, std::deque<std::string_view>> answers_;
  std::string reply_;
};

}  // namespace

void protocol(std::string_view text) {
  static const Subject subject({.scenario = "tests/running/exec/every-decision.yaml"});
  const std::vector<std::string_view> lines = split(text, '\n');
  const auto launch = [&] { return std::make_unique<ScriptedProgram>(lines); };
  subject.run({"exec:script", exec::exec_policy("script", launch)}, {});
}

}  // namespace scalerace::fuzz
