#include "scenarios/run/policy_choice.h"

#include <fmt/format.h>

#include <string_view>
#include <vector>

#include "scenarios/format/suggest.h"

namespace scalerace {
namespace {

constexpr std::string_view kCandidateTerm = "candidate";
constexpr std::string_view kExecPrefix = "exec:";

// The terms between the plus signs. An `exec:` term runs to the end, since its command may hold one.
std::vector<std::string> policy_terms(std::string_view expression) {
  std::vector<std::string> terms;
  while (true) {
    const size_t plus = expression.starts_with(kExecPrefix) ? std::string_view::npos : expression.find('+');
    terms.emplace_back(expression.substr(0, plus));
    if (plus == std::string_view::npos) return terms;
    expression.remove_prefix(plus + 1);
  }
}

policies::Factory exec_policy(const std::string& /*command*/, const Location& where) {
  throw InputError(where, "`exec:` policies are not supported yet", "Use a built-in policy.");
}

policies::Factory built_in_policy(const std::string& name, const Location& where) {
  if (const policies::BuiltIn* policy = policies::find_built_in(name)) return policy->make;
  std::vector<std::string_view> names;
  for (const policies::BuiltIn& policy : policies::built_in()) names.push_back(policy.name);
  names.push_back(kCandidateTerm);
  throw InputError(where, fmt::format("there is no policy {}", backticked(name)), suggest_name(name, names));
}

struct PolicyResolver {
  std::optional<std::string> candidate;
  Location where;
  bool typed = false;

  NamedPolicy term(const std::string& name) const {
    if (name == kCandidateTerm) {
      if (!candidate) {
        throw InputError(where, "the policy `candidate` stands for what --candidate names, and it names none",
                         "Add --candidate P, such as --candidate intent-ledger.");
      }
      return PolicyResolver{std::nullopt, {"--candidate"}, true}.expression(*candidate);
    }
    if (!name.starts_with(kExecPrefix)) return {name, built_in_policy(name, where)};
    if (!typed) {
      throw InputError(where, "a file may not start a program as a policy",
                       "Write `policy: candidate`, and pass --candidate 'exec:COMMAND'.");
    }
    return {name, exec_policy(name.substr(kExecPrefix.size()), where)};
  }

  NamedPolicy expression(const std::string& text) const {
    NamedPolicy whole;
    for (const std::string& name : policy_terms(text)) {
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

NamedPolicy PolicyChoice::typed(const std::string& expression) const {
  return PolicyResolver{candidate, {"--policy"}, true}.expression(expression);
}

NamedPolicy PolicyChoice::from_file(const std::string& expression, const Location& where) const {
  return PolicyResolver{candidate, where, false}.expression(expression);
}

NamedPolicy PolicyChoice::for_scenario(const Scenario& scenario) const {
  return policy ? typed(*policy) : from_file(scenario.policy, {fmt::format("`policy` of {}", scenario.name)});
}

}  // namespace scalerace
