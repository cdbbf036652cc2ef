#include "library/guarded_policy.h"

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "input/input_error.h"
#include "input/suggest.h"
#include "policies/decisions.h"
#include "policies/registry.h"
#include "sim/time.h"

namespace scalerace {
namespace {

class GuardedPolicy : public policies::GenericPolicy<GuardedPolicy> {
 public:
  explicit GuardedPolicy(const NamedPolicy& policy) : name_(policy.name) {
    inner_ = attempt("its factory", policy.make);
    if (!inner_) refuse("its factory gave a wrong answer", "It must return a policy, not null.");
  }

  void begin(const RunContext& run) override {
    run_ = &run;
    attempt("`begin`", [&] { inner_->begin(run); });
  }
  void restarted(Component component) override {
    attempt("`restarted`", [&] { inner_->restarted(component); });
  }

  std::optional<RemovalProtocol> removal_protocol() override {
    const auto protocol = attempt("`removal_protocol`", [&] { return inner_->removal_protocol(); });
    if (const auto rule = policies::validate(protocol))
      refuse("`removal_protocol` gave a wrong answer", *rule);
    return protocol;
  }

  std::optional<bool> upcoming_reads_live() override {
    return attempt("`upcoming_reads_live`", [&] { return inner_->upcoming_reads_live(); });
  }

  template <class Question>
  policies::AnswerTo<Question> answer(const Question& question) {
    constexpr std::string_view kMethod = policies::Decision<Question>::kMethodName;
    auto given = attempt(kMethod, [&] { return policies::ask(*inner_, question); });
    if (const auto rule = policies::validate(question, given))
      refuse(fmt::format("{} gave {}", kMethod, wrong_answer(*given)), *rule);
    return given;
  }
  template <policies::Notice Told>
  policies::AnswerTo<Told> answer(const Told& notice) {
    attempt(policies::Decision<Told>::kMethodName, [&] { policies::ask(*inner_, notice); });
  }

 private:
  static std::string wrong_answer(int count) { return std::to_string(count); }
  static std::string wrong_answer(const auto& /*other*/) { return "a wrong answer"; }

  [[noreturn]] void refuse(const std::string& cause, const std::string& hint) const {
    std::string occasion;
    if (run_ != nullptr) {
      occasion =
          fmt::format(", at {} of {}, seed {}", format_rounded(run_->now()), run_->scenario(), run_->seed());
    }
    throw InputError({"policy " + name_}, cause + occasion, hint);
  }

  template <class Call>
  auto attempt(std::string_view method, const Call& call) const -> decltype(call()) {
    try {
      return call();
    } catch (const std::exception& error) {
      refuse(fmt::format("{} threw {}", method, backticked(error.what())), "Fix the policy.");
    }
  }

  std::string name_;
  std::unique_ptr<Policy> inner_;
  const RunContext* run_ = nullptr;
};

}  // namespace

void add_guarded(NamedPolicy policy, std::vector<NamedPolicy>& added) {
  const std::string name = policy.name;
  const auto require = [&](bool holds, std::string_view cause) {
    if (!holds) throw std::invalid_argument(fmt::format("the policy {} {}", backticked(name), cause));
  };
  require(!name.empty() && name != "candidate" && name.find_first_of("+:") == std::string::npos,
          "needs another name: one that is not `candidate`, and has no `+` or `:`");
  require(std::ranges::count(policies::built_in(), name, &policies::BuiltIn::name) == 0,
          "has the name of a built-in policy; give it another name");
  require(std::ranges::count(added, name, &NamedPolicy::name) == 0, "is added twice");
  require(policy.make != nullptr, "has no factory");
  added.push_back({name, [own = std::move(policy)] { return std::make_unique<GuardedPolicy>(own); }});
}

}  // namespace scalerace
