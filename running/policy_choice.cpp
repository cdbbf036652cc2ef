#include "running/policy_choice.h"

#include <fmt/format.h>

#include <filesystem>
#include <string_view>
#include <vector>

#include "input/suggest.h"
#include "input/text.h"
#include "running/exec/exec_policy.h"
#include "running/exec/secrets.h"

namespace scalerace {
namespace {

constexpr std::string_view kCandidateTerm = "candidate";
constexpr std::string_view kExecPrefix = "exec:";

// The terms between the plus signs. A command may contain a plus too, so it continues until a policy's name
// follows.
std::vector<std::string> policy_terms(std::string_view expression, const std::vector<NamedPolicy>& known) {
  std::vector<std::string> terms;
  while (true) {
    const size_t plus = expression.find('+');
    const std::string_view part = expression.substr(0, plus);
    const bool names_policy = part.starts_with(kExecPrefix) || part == kCandidateTerm ||
                              std::ranges::count(known, part, &NamedPolicy::name) > 0;
    if (!names_policy && !terms.empty() && terms.back().starts_with(kExecPrefix)) {
      terms.back().append("+").append(part);
    } else {
      terms.emplace_back(part);
    }
    if (plus == std::string_view::npos) return terms;
    expression.remove_prefix(plus + 1);
  }
}

// The `exec:` policy that was probably meant, if the name looks like a file or a command line.
std::optional<std::string> as_program(const std::string& name) {
  if (name.find_first_of("/ ") != std::string::npos) return fmt::format("'exec:{}'", name);
  std::error_code unreachable;
  if (name.find('.') == std::string::npos && !std::filesystem::is_regular_file(name, unreachable))
    return std::nullopt;
  return fmt::format("'exec:./{}'", name);
}

std::string hint_for_unknown(const std::string& name, const std::vector<std::string_view>& names,
                             bool typed) {
  if (name.find(',') != std::string::npos)
    return "To compare policies, give `compare` a --policy for each. To layer them, write a+b.";
  const std::optional<std::string> program = as_program(std::string(trimmed(name)));
  if (!program) return suggest_name(name, names);
  if (typed) return fmt::format("To run a program as the policy, write {}.", *program);
  return fmt::format("To run a program as the policy, write `policy: candidate`, and pass --candidate {}.",
                     *program);
}

NamedPolicy known_policy(const std::string& name, const std::vector<NamedPolicy>& known,
                         const Location& where, bool typed) {
  std::vector<std::string_view> names;
  for (const NamedPolicy& policy : known) {
    if (policy.name == name) return policy;
    names.push_back(policy.name);
  }
  names.push_back(kCandidateTerm);
  throw InputError(where, fmt::format("there is no policy {}", backticked(name)),
                   hint_for_unknown(name, names, typed));
}

struct PolicyResolver {
  std::optional<std::string> candidate;
  Location where;
  bool typed = false;
  std::map<std::string, PolicyFactory>& programs;
  std::vector<NamedPolicy> known;
  PolicyChoice::Uses& used;

  PolicyFactory program(const std::string& command) const {
    if (trimmed(command).empty()) {
      throw InputError(where, "`exec:` names no command", "Quote the whole of it: 'exec:python3 policy.py'.");
    }
    if (exec::has_hidden_value(command)) {
      throw InputError(where, "the command has `***` where a report hid a value", "Put the value back.");
    }
    PolicyFactory& make = programs[command];
    if (!make) make = exec::exec_policy(command);
    return make;
  }

  NamedPolicy term(const std::string& name) const {
    if (name == kCandidateTerm) {
      if (!candidate) {
        throw InputError(where, "the policy `candidate` stands for what --candidate names, and it names none",
                         "Add --candidate P, such as --candidate intent-ledger.");
      }
      used.candidate = true;
      return PolicyResolver{std::nullopt, {"--candidate"}, true, programs, known, used}.expression(
          *candidate);
    }
    if (!name.starts_with(kExecPrefix))
      return known_policy(exec::hide_environment(name), known, where, typed);
    if (!typed) {
      throw InputError(where, "a file may not start a program as a policy",
                       "Write `policy: candidate`, and pass --candidate 'exec:COMMAND'.");
    }
    return {exec::hide_environment(name), program(name.substr(kExecPrefix.size()))};
  }

  NamedPolicy expression(const std::string& text) const {
    NamedPolicy whole;
    for (const std::string& name : policy_terms(text, known)) {
      NamedPolicy over = term(name);
      if (whole.make) {
        over.name = whole.name + "+" + over.name;
        over.make = [base = whole.make, top = over.make] {
          std::unique_ptr<Policy> below = base();
          return policies::layer(std::move(below), top());
        };
      }
      whole = std::move(over);
    }
    return whole;
  }
};

}  // namespace

std::vector<NamedPolicy> PolicyChoice::known() const {
  std::vector<NamedPolicy> all = added;
  for (const policies::BuiltIn& one : policies::built_in()) all.push_back({std::string(one.name), one.make});
  return all;
}

NamedPolicy PolicyChoice::typed(const std::string& expression, const std::string& option) const {
  return PolicyResolver{candidate, {option}, true, programs, known(), *used}.expression(expression);
}

NamedPolicy PolicyChoice::from_file(const std::string& expression, const Location& where) const {
  return PolicyResolver{candidate, where, false, programs, known(), *used}.expression(expression);
}

NamedPolicy PolicyChoice::for_scenario(const Scenario& scenario) const {
  if (policy) used->policy = true;
  return policy ? typed(*policy) : from_file(scenario.policy, {fmt::format("`policy` of {}", scenario.name)});
}

void PolicyChoice::require_used() const {
  if (policy && !used->policy) {
    throw InputError({"--policy"}, "no case would run this policy, since every case names its own",
                     "Give a case `policy: candidate`, and pass the policy as --candidate.");
  }
  if (candidate && !used->candidate) {
    throw InputError({"--candidate"},
                     "nothing would run this policy, since nothing names the policy `candidate`",
                     "Add --policy candidate or, for a case of `test`, give it `policy: candidate`.");
  }
}

}  // namespace scalerace
