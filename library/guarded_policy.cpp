#include "library/guarded_policy.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <stdexcept>
#include <utility>

#include "input/input_error.h"
#include "input/suggest.h"
#include "sim/time.h"

namespace scalerace {
namespace {

bool are_different_ones_of(const std::vector<MachineId>& chosen, const std::vector<MachineView>& machines) {
  std::set<MachineId> left;
  for (const MachineView& machine : machines) left.insert(machine.id);
  return std::ranges::all_of(chosen, [&](MachineId machine) { return left.erase(machine) == 1; });
}

bool needs_ledger(const RemovalProtocol& protocol) {
  return protocol.live_reads || protocol.keep_until_gone || protocol.remove_recorded ||
         protocol.record_own_removals || protocol.lift_stray_taints;
}

class GuardedPolicy : public Policy {
 public:
  explicit GuardedPolicy(const NamedPolicy& policy) : name_(policy.name) {
    inner_ = attempt("its factory", policy.make);
    require(inner_ != nullptr, "its factory", "a policy, not null");
  }

  void begin(const RunContext& run) override {
    run_ = &run;
    attempt("`begin`", [&] { inner_->begin(run); });
  }
  void restarted(Component component) override {
    attempt("`restarted`", [&] { inner_->restarted(component); });
  }

  std::optional<RemovalProtocol> removal_protocol() override {
    constexpr const char* kMethod = "`removal_protocol`";
    const auto answer = attempt(kMethod, [&] { return inner_->removal_protocol(); });
    require(!answer || answer->ledger || !needs_ledger(*answer), kMethod,
            "a protocol with `ledger`, if it sets any other switch");
    return answer;
  }

  std::optional<bool> upcoming_reads_live() override {
    return attempt("`upcoming_reads_live`", [&] { return inner_->upcoming_reads_live(); });
  }

  std::optional<RemovalAnswer> removal(const RemovalQuestion& question) override {
    constexpr const char* kMethod = "`removal`";
    auto answer = attempt(kMethod, [&] { return inner_->removal(question); });
    if (!answer) return answer;
    require_count(answer->replicas, kMethod, question.replicas);
    const bool all_new =
        std::ranges::find_first_of(answer->record, question.recorded) == answer->record.end();
    require(all_new && are_different_ones_of(answer->record, question.machines), kMethod,
            "a `record` of different machines of the question's, none of them recorded already");
    return answer;
  }

  std::optional<int> upcoming(const UpcomingQuestion& question) override {
    return count("`upcoming`", question.target, [&] { return inner_->upcoming(question); });
  }

  std::optional<bool> starts_cooldown(const CooldownQuestion& question) override {
    return attempt("`starts_cooldown`", [&] { return inner_->starts_cooldown(question); });
  }

  std::optional<int> existing_nodes(const ShrinkQuestion& question) override {
    return count("`existing_nodes`", question.instances + question.placeholders,
                 [&] { return inner_->existing_nodes(question); });
  }

  std::optional<bool> expected_to_register(const MissingInstanceQuestion& question) override {
    return attempt("`expected_to_register`", [&] { return inner_->expected_to_register(question); });
  }

  std::optional<int> bound_replicas(const HpaBoundsQuestion& question) override {
    return count("`bound_replicas`", question.max_replicas, [&] { return inner_->bound_replicas(question); });
  }

  std::optional<GroupId> expand(const ExpansionQuestion& question) override {
    constexpr const char* kMethod = "`expand`";
    const auto answer = attempt(kMethod, [&] { return inner_->expand(question); });
    require(!answer || std::ranges::count(question.options, *answer, &ExpansionOption::group) > 0, kMethod,
            "the group of one of the options");
    return answer;
  }

  std::optional<std::vector<MachineId>> victims(const VictimsQuestion& question) override {
    constexpr const char* kMethod = "`victims`";
    auto answer = attempt(kMethod, [&] { return inner_->victims(question); });
    require(!answer ||
                (std::ssize(*answer) == question.count && are_different_ones_of(*answer, question.machines)),
            kMethod, "exactly `count` different machines of the question's");
    return answer;
  }

 private:
  [[noreturn]] void refuse(const std::string& cause, const std::string& hint) const {
    std::string occasion;
    if (run_ != nullptr) {
      occasion =
          fmt::format(", at {} of {}, seed {}", format_rounded(run_->now()), run_->scenario(), run_->seed());
    }
    throw InputError({"policy " + name_}, cause + occasion, hint);
  }

  void require(bool holds, std::string_view method, std::string_view wanted) const {
    if (!holds)
      refuse(fmt::format("{} gave a wrong answer", method), fmt::format("It must return {}.", wanted));
  }

  void require_count(int answer, std::string_view method, int most) const {
    if (answer >= 0 && answer <= most) return;
    refuse(fmt::format("{} gave {}", method, answer), fmt::format("It must be from 0 to {}.", most));
  }

  template <class Call>
  auto attempt(std::string_view method, const Call& call) const -> decltype(call()) {
    try {
      return call();
    } catch (const std::exception& error) {
      refuse(fmt::format("{} threw {}", method, backticked(error.what())), "Mend the policy.");
    }
  }

  template <class Call>
  std::optional<int> count(std::string_view method, int most, const Call& call) const {
    const std::optional<int> answer = attempt(method, call);
    if (answer) require_count(*answer, method, most);
    return answer;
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
  require(std::ranges::count(added, name, &NamedPolicy::name) == 0, "is added twice");
  require(policy.make != nullptr, "has no factory");
  added.push_back({name, [own = std::move(policy)] { return std::make_unique<GuardedPolicy>(own); }});
}

}  // namespace scalerace
