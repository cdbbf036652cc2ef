#include <algorithm>
#include <deque>
#include <map>

#include "analysis/prevent/challenge.h"
#include "analysis/prevent/proposals.h"

namespace scalerace::prevent {
namespace {

constexpr int kAimedRuns = 60;
constexpr int kMostRuns = 3 * explore::kDefaultRuns;
// The searches go on in steps of so much work each, until together they have had the budget.
constexpr int64_t kWorkInStep = 250'000;
constexpr int64_t kWorkBudget = 14'000'000;
constexpr size_t kMostCombinations = 12;
constexpr const char* kStock = "stock";

using Challenges = std::vector<Challenge*>;

class Contest {
 public:
  Contest(const Incident& incident, const PreventRequest& request, const Execution& execution)
      : incident_(incident), request_(request), execution_(execution) {}

  void try_all(const std::vector<Remedy>& remedies) {
    Challenges fresh;
    for (const Remedy& remedy : remedies) fresh.push_back(&all_.emplace_back(incident_, remedy, request_));
    each(fresh, [](Challenge& challenge) { challenge.replay(); });
    drop_namesakes_of_stock(fresh);
    const int aimed_runs = incident_.affordable(kAimedRuns, kWorkInStep, explore::kFamilyRuns);
    each(fresh, [&](Challenge& challenge) {
      challenge.aim_anew(aimed_runs);
      challenge.fail_writes();
    });
    search(fresh);
  }

  // Pairs of the remedies that each end a part of the incident. The scenario's own policy may be such a part.
  std::vector<Remedy> combinations() const {
    std::map<std::string, Remedy> newest_releases;
    std::vector<Remedy> parts;
    if (const std::string& own = incident_.runner.base().policy; own != kStock)
      parts.push_back(policy_remedy(own));
    for (const Challenge& challenge : all_) {
      const Remedy& remedy = challenge.remedy;
      if (!challenge.helps || !remedy.objection ||
          is_any(remedy.objection->flaw, Flaw::kHoldsScaling, Flaw::kHidesIt))
        continue;
      if (remedy.kind == RemedyKind::kRelease) {
        newest_releases.insert_or_assign(remedy.set.front().path, remedy);
      } else if (remedy.set.front().value != kStock) {
        parts.push_back(remedy);
      }
    }
    std::ranges::stable_partition(parts, [](const Remedy& part) { return part.kind == RemedyKind::kPolicy; });
    for (const auto& [path, release] : newest_releases) parts.insert(parts.begin(), release);
    std::vector<Remedy> pairs;
    for (size_t second = 1; second < parts.size(); ++second) {
      for (size_t first = 0; first < second && pairs.size() < kMostCombinations; ++first) {
        if (std::optional<Remedy> both = combine(parts[first], parts[second]))
          pairs.push_back(std::move(*both));
      }
    }
    return pairs;
  }

  bool has_winner() const {
    return std::ranges::any_of(searched_, [](const Challenge* challenge) { return challenge->stands(); });
  }

  // Nothing is said of a release that still stands but had no search.
  void report(Prevention& prevention) {
    for (Challenge& challenge : all_) {
      if (challenge.stands() && !searched_.contains(&challenge)) continue;
      challenge.measure_cost();
      if (challenge.stands()) add_basis_of(challenge.summary(), prevention.scenario);
      prevention.remedies.push_back(challenge.remedy);
    }
    std::ranges::stable_partition(prevention.remedies,
                                  [](const Remedy& remedy) { return !remedy.objection; });
  }

 private:
  void each(const Challenges& challenges, const std::function<void(Challenge&)>& step) const {
    const auto work = [&](size_t number) {
      step(*challenges[number]);
      return true;
    };
    for_each_run(challenges.size(), execution_, work, [](size_t, bool) {});
  }

  // In place of a faulty policy, any other helps. The credit is then due to the releases.
  static void drop_namesakes_of_stock(const Challenges& challenges) {
    const auto stock =
        std::ranges::find(challenges, policy_remedy(kStock).settings(),
                          [](const Challenge* challenge) { return challenge->remedy.settings(); });
    if (stock == challenges.end()) return;
    for (Challenge* challenge : challenges) {
      const bool is_built_in = std::ranges::count(policies::built_in(), challenge->remedy.set.front().value,
                                                  &policies::BuiltIn::name) > 0;
      if (challenge != *stock && is_built_in && challenge->digest == (*stock)->digest)
        challenge->remedy.objection = {Flaw::kNoEffect, "the run is the same as with policy=stock"};
    }
  }

  // Remedies often share a weakness, and to try another's faults costs one run.
  void share_refutations(const Challenges& refuted, const Challenges& challenges) const {
    each(challenges, [&](Challenge& challenge) {
      for (const Challenge* other : refuted) {
        if (other->refutation) challenge.retry(*other->refutation);
      }
    });
  }

  // Those that still stand. Of a program's releases, only the oldest and the newest.
  static Challenges finalists(const Challenges& challenges) {
    Challenges chosen;
    std::map<std::string, Challenges> releases;
    for (Challenge* challenge : challenges) {
      const Remedy& remedy = challenge->remedy;
      if (!challenge->stands()) continue;
      (remedy.kind == RemedyKind::kRelease ? releases[remedy.set.front().path] : chosen).push_back(challenge);
    }
    for (const auto& [path, standing] : releases) {
      chosen.push_back(standing.front());
      if (standing.size() > 1) chosen.push_back(standing.back());
    }
    return chosen;
  }

  // A refuted remedy leaves its part of the budget to the others, and a refuted release its place to the
  // next.
  void search(const Challenges& all) {
    Effort effort = request_.runs ? Effort{*request_.runs} : Effort{kMostRuns, kWorkInStep};
    const int64_t before = work_of(all);
    for (Challenges chosen = finalists(all); !chosen.empty() && !execution_.stopped();) {
      each(chosen, [&](Challenge& challenge) { challenge.search(effort, execution_); });
      share_refutations(chosen, all);
      searched_.insert(chosen.begin(), chosen.end());
      chosen = finalists(all);
      if (std::max(effort.work, work_of(all) - before) < kWorkBudget) {
        effort.work += kWorkInStep;
      } else {
        std::erase_if(chosen, [&](const Challenge* challenge) { return searched_.contains(challenge); });
      }
    }
  }

  static int64_t work_of(const Challenges& challenges) {
    int64_t work = 0;
    for (const Challenge* challenge : challenges) work += challenge->work;
    return work;
  }

  const Incident& incident_;
  const PreventRequest& request_;
  const Execution& execution_;
  std::deque<Challenge> all_;
  std::set<const Challenge*> searched_;  // only asked, never listed
};

}  // namespace

std::vector<std::string> Remedy::settings() const {
  std::vector<std::string> words;
  for (const Override& change : set) words.push_back(change.path + "=" + change.value);
  return words;
}

int Prevention::accepted() const {
  return static_cast<int>(
      std::ranges::count_if(remedies, [](const Remedy& remedy) { return !remedy.objection; }));
}

Prevention prevent(const PreventRequest& request, const Execution& execution) {
  Variant as_given = request.load({});
  const uint64_t seed = request.seed.value_or(as_given.subject.scenario().seed);
  const Incident incident(std::move(as_given), seed);
  Contest contest(incident, request, execution);
  contest.try_all(propose(incident, request));
  if (!contest.has_winner()) contest.try_all(contest.combinations());
  Prevention prevention{.scenario = incident.variant.subject.summary(),
                        .policy = incident.variant.policy.name,
                        .seeds = incident.seeds,
                        .checks = incident.checks,
                        .faults = incident.faults,
                        .cost = incident.cost};
  contest.report(prevention);
  return prevention;
}

}  // namespace scalerace::prevent
