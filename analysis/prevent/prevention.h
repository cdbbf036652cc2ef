#pragma once

#include <functional>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "running/parallel.h"
#include "running/subject.h"
#include "running/tally.h"

// What would have prevented an incident.
namespace scalerace::prevent {

enum class RemedyKind { kRelease, kSetting, kPolicy, kCombination };
constexpr auto enum_names(RemedyKind) { return std::array{"release", "setting", "policy", "combination"}; }

enum class Flaw {
  kRefused,   // the scenario cannot have these values
  kNoEffect,  // the run is the same
  kStillHappens,
  kReturns,  // when the faults or the timing differ
  kOtherViolation,
  kHoldsScaling,
  kHarm,
  kHidesIt,  // it changes what the check allows
};
constexpr auto enum_names(Flaw) {
  return std::array{"refused",         "no-effect",     "still-happens", "returns",
                    "other-violation", "holds-scaling", "harm",          "hides-it"};
}

// Why a remedy does not count.
struct Objection {
  Flaw flaw{};
  std::string why;                    // without a capital or a full stop
  std::vector<std::string> replay{};  // the command for a run that shows it
};

struct Remedy {
  RemedyKind kind{};
  std::vector<Override> set;
  std::optional<Objection> objection{};  // empty: it would have prevented the incident
  bool passes_replays = false;           // it ends the incident as that happened, whatever other faults do
  int runs = 0;
  std::set<CheckKind> still_possible{};  // other checks that further faults violate, with or without it
  Tally cost{};                          // of one that counts, on the incident's seeds

  std::vector<std::string> settings() const;  // each as PATH=VALUE
};

struct Prevention {
  ScenarioSummary scenario;
  std::string policy;
  Seeds seeds;
  std::vector<CheckKind> checks;  // that the incident violates, the earliest first
  std::vector<EventKind> faults;  // the kinds that it has
  Tally cost;
  std::vector<Remedy> remedies;  // those that count first

  int accepted() const;
};

// A scenario with its policy.
struct Variant {
  Subject subject;
  NamedPolicy policy;
};

struct PreventRequest {
  // Loads the incident with further values of `--set`. Throws InputError if it refuses them.
  std::function<Variant(const std::vector<Override>&)> load;
  std::vector<std::string> policies;  // to try, as a file would name them
  std::optional<uint64_t> seed{};
  std::optional<int> runs{};  // of the search against each remedy; by default, as many as its size allows
};

// Throws InputError if the scenario violates no check. After a stop the result is of no use.
Prevention prevent(const PreventRequest& request, const Execution& execution);

}  // namespace scalerace::prevent
