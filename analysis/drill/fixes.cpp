#include <algorithm>
#include <map>
#include <set>

#include "analysis/drill/drill.h"

namespace scalerace::drill {
namespace {

constexpr size_t kMostRounds = 6;
// A trial's cost follows the number of workloads. So many are simulated in a round, and no fewer trials made.
constexpr size_t kWorkloadsInRound = 400;
constexpr size_t kFewestTrials = 3;
// Pods can land apart by luck, so a trial has as many seeds as it can afford.
constexpr size_t kWorkloadsInTrial = 120;
constexpr size_t kMostSeeds = 5;

using Settings = std::vector<std::pair<std::string, std::string>>;

// A finding that has no fix yet.
struct Open {
  Drill drill{};
  Finding* finding = nullptr;
  size_t next = 0;  // among its remedies

  const std::vector<Edit>& remedy() const { return finding->remedies[next]; }
};

// One variant of the cluster, and the findings whose remedies it holds.
struct Attempt {
  Settings settings{};
  std::vector<Open*> open{};

  // False, with nothing changed, if the remedy sets a path that has another value here.
  bool add(Open& one) {
    const auto known = [this](const Edit& edit) {
      return std::ranges::find(settings, edit.path, &Settings::value_type::first);
    };
    for (const Edit& edit : one.remedy()) {
      if (const auto same = known(edit); same != settings.end() && same->second != edit.value) return false;
    }
    for (const Edit& edit : one.remedy()) {
      if (known(edit) == settings.end()) settings.emplace_back(edit.path, edit.value);
    }
    open.push_back(&one);
    return true;
  }
};

// With `together`, remedies that differ only in what they do to workloads share an attempt.
std::vector<Attempt> gather(std::vector<Open>& open, bool together) {
  std::vector<Attempt> attempts;
  std::map<std::vector<std::string>, size_t> positions;
  for (Open& one : open) {
    std::vector<std::string> key;
    for (const Edit& edit : one.remedy()) {
      if (!together || !edit.path.starts_with("workloads.")) key.push_back(edit.setting());
    }
    // What one drill needs of a workload must not be what ends its finding in another.
    if (together) key.emplace_back(name_of(one.drill));
    const auto [position, is_new] = positions.try_emplace(key, attempts.size());
    if (is_new) attempts.emplace_back();
    Attempt& attempt = attempts[position->second];
    const auto has_same_subject = [&](const Open* other) {
      return other->finding->subject == one.finding->subject &&
             !is_same_change(other->remedy(), one.remedy());
    };
    // One that is left out waits for the next round.
    if (std::ranges::none_of(attempt.open, has_same_subject)) attempt.add(one);
  }
  return attempts;
}

bool remains(const Open& open, const Result& after) {
  const DrillResult& drill = *std::ranges::find(after.drills, open.drill, &DrillResult::drill);
  const Finding& sought = *open.finding;
  return std::ranges::any_of(drill.findings, [&](const Finding& one) {
    return one.harm == sought.harm && one.subject == sought.subject && one.check == sought.check;
  });
}

class Search {
 public:
  Search(Result& result, const ScenarioSource& source, const NamedPolicy& policy, const Execution& execution)
      : result_(result), source_(source), policy_(policy), execution_(execution) {
    for (DrillResult& drill : result.drills) {
      for (Finding& finding : drill.findings) open_.push_back({drill.drill, &finding});
    }
    std::ranges::stable_sort(open_, is_worse, [](const Open& one) -> const Finding& { return *one.finding; });
  }

  bool run() {
    for (size_t round = 0; round < kMostRounds; ++round) {
      std::erase_if(open_, [](const Open& one) {
        return !one.finding->fix.empty() || one.next == one.finding->remedies.size();
      });
      if (open_.empty()) break;
      if (!try_all(choose())) return false;
    }
    drop_echoes();
    locate();
    return true;
  }

 private:
  std::vector<Attempt> choose() {
    const size_t affordable =
        kWorkloadsInRound / std::max<size_t>(open_.front().finding->scenario->workloads.size(), 1);
    std::vector<Attempt> attempts = gather(open_, false);
    if (attempts.size() <= std::max(affordable, kFewestTrials)) return attempts;
    attempts = gather(open_, true);
    attempts.resize(std::min(attempts.size(), std::max(affordable, kEnumSize<Drill>)));
    return attempts;
  }

  // Empty if the scenario refuses the changes, as an old release does a newer flag.
  std::optional<Result> try_one(const Attempt& attempt) const {
    std::vector<Override> changes;
    for (const auto& [path, value] : attempt.settings) changes.push_back({path, value, {"--set"}});
    Request request{.seeds = result_.seeds, .with_causes = false};
    const size_t workloads = attempt.open.front()->finding->scenario->workloads.size();
    request.seeds.count =
        std::max(request.seeds.count, static_cast<int>(std::min(kWorkloadsInTrial / workloads, kMostSeeds)));
    for (const Open* one : attempt.open) request.only.push_back(one->drill);
    try {
      return run_drills(source_.scenario(changes), {}, policy_, request, {.stop = execution_.stop});
    } catch (const InputError&) {
      return std::nullopt;
    }
  }

  bool try_all(const std::vector<Attempt>& attempts) const {
    const auto work = [&](size_t number) { return try_one(attempts[number]); };
    const auto take = [&](size_t number, const std::optional<Result>& after) {
      for (Open* one : attempts[number].open) {
        if (after && !remains(*one, *after)) one->finding->fix = one->remedy();
        ++one->next;
      }
    };
    return for_each_run(attempts.size(), execution_, work, take) && !execution_.stopped();
  }

  // Other drills have a spike too. What the spike alone does, and the same change ends, is told once.
  void drop_echoes() const {
    const DrillResult& spike = result_.drills.front();
    if (spike.drill != Drill::kSpike) return;
    std::map<std::pair<Harm, std::string>, const Finding*> known;
    for (const Finding& finding : spike.findings) known[{finding.harm, finding.subject}] = &finding;
    const auto is_echo = [&](const Finding& finding) {
      const auto first = known.find({finding.harm, finding.subject});
      return first != known.end() && is_same_change(first->second->fix, finding.fix) &&
             (!finding.fix.empty() || first->second->unending);
    };
    for (DrillResult& drill : result_.drills) {
      if (is_any(drill.drill, Drill::kQuiet, Drill::kShortage)) std::erase_if(drill.findings, is_echo);
    }
  }

  void locate() const {
    std::vector<Edit*> edits;
    std::vector<std::string> paths;
    for (DrillResult& drill : result_.drills) {
      for (Finding& finding : drill.findings) {
        for (Edit& edit : finding.fix) {
          edits.push_back(&edit);
          paths.push_back(edit.beside.empty() ? edit.path : edit.beside);
        }
      }
    }
    const std::vector<Location> places = source_.places_of(paths);
    for (size_t index = 0; index < edits.size(); ++index) edits[index]->where = places[index];
  }

  Result& result_;
  const ScenarioSource& source_;
  const NamedPolicy& policy_;
  const Execution& execution_;
  std::vector<Open> open_;
};

}  // namespace

bool find_fixes(Result& result, const ScenarioSource& source, const NamedPolicy& policy,
                const Execution& execution) {
  return Search(result, source, policy, execution).run();
}

}  // namespace scalerace::drill
