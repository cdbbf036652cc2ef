#include "import/logs/history/target.h"

#include <algorithm>
#include <deque>
#include <map>
#include <tuple>
#include <utility>

// A shortest path over the sizes that the group can have after each line (Viterbi's algorithm).
namespace scalerace::logs {
namespace {

// The cost of assuming each of these. Only their order, and how many of one outweigh another, matter.
constexpr int kFewerThanNamed = 1;
constexpr int kErrorWasCommitted = 2;
constexpr int kSetTrails = 3;
constexpr int kReadingRacesWrite = 4;
constexpr int kAttemptWasLost = 7;
constexpr int kOtherFirstSize = 9;  // other than the first nodes, or MCM's first step, suggest
constexpr int kResized = 20;
constexpr int kLoggedCommitWasLost = 60;

constexpr Duration kRace = 2s;
constexpr Duration kLongestTrail = 15min;
constexpr Duration kPollInterval = 60s;
constexpr size_t kMostSizesKept = 48;
constexpr size_t kMostUndecided = 10'000;  // lines in a row that leave the size open

int cost_of_no_commit(Certainty certainty) {
  if (certainty == Certainty::kPossible) return 0;
  return certainty == Certainty::kLikely ? kAttemptWasLost : kLoggedCommitWasLost;
}

// A reading or a write.
struct Observation {
  Time at{};
  const Fact* line = nullptr;
  const Reading* reading = nullptr;
  Write* write = nullptr;
  std::optional<int> doubt;  // the cost of ignoring a reading that a write may have overtaken
};

// One step of a path: from the size before it, by a resize to `entered`, to `size`.
struct PathStep {
  int64_t cost = 0;
  size_t previous = 0;
  int size = 0;
  int entered = 0;

  auto operator<=>(const PathStep&) const = default;  // the cheapest first
};
using PathSteps = std::vector<PathStep>;

struct Decided {
  int size = 0;
  int entered = 0;
};
using Path = std::deque<Decided>;

class TargetSolver {
 public:
  explicit TargetSolver(const GroupReadings& group) : earlier_(group.earlier) {
    for (const Write* write : group.writes) write_times_.push_back(write->at);
    std::ranges::sort(write_times_);
    observations_.reserve(group.readings.size() + group.writes.size());
    for (const Reading& reading : group.readings)
      observations_.push_back({reading.line->at, reading.line, &reading, nullptr, doubt_of(reading)});
    for (Write* write : group.writes) observations_.push_back({write->at, write->line, nullptr, write});
    std::ranges::stable_sort(observations_, {}, [](const Observation& item) {
      auto order = item.line->order();
      std::get<Time>(order) = item.at;
      return order;
    });
  }

  TargetHistory solve(int first_nodes) {
    TargetHistory history;
    std::vector<PathSteps> layers{first_steps(first_nodes, history.sized)};
    Path path;
    for (const Observation& item : observations_) {
      layers.push_back(advance(layers.back(), item));
      if (layers.back().size() == 1 || layers.size() == kMostUndecided) decide(layers, path);
    }
    decide(layers, path);
    path.push_back({layers.front().front().size, layers.front().front().entered});
    history.initial = path.front().size;
    describe(path, history);
    return history;
  }

 private:
  // Moves the cheapest path to `path`, but for its last step, from which the search goes on.
  static void decide(std::vector<PathSteps>& layers, Path& path) {
    const size_t decided = path.size();
    path.resize(decided + layers.size() - 1);
    const PathStep last = layers.back().front();
    for (size_t layer = layers.size() - 1, step = last.previous; layer-- > 0;
         step = layers[layer][step].previous)
      path[decided + layer] = {layers[layer][step].size, layers[layer][step].entered};
    layers = {{last}};
  }

  bool has_write(Time from, Time until) const {
    const auto write = std::ranges::lower_bound(write_times_, from);
    return write != write_times_.end() && *write <= until;
  }

  std::optional<int> doubt_of(const Reading& reading) const {
    const Time at = reading.line->at;
    if (reading.lag == Lag::kTrailing && has_write(at - kLongestTrail, at + kRace)) return kSetTrails;
    if (has_write(at - kRace, reading.lag == Lag::kLive ? at + kRace : at - 1us)) return kReadingRacesWrite;
    return std::nullopt;
  }

  // Works back from the first sizes that are given, to the cost of each size near them. `removed` is what
  // was subtracted on the way.
  std::map<int, int> first_sizes(int& removed) const {
    constexpr int kAnchors = 3;
    constexpr int kSpread = 6;
    std::map<int, int> costs;
    int anchors = 0;
    for (auto item = observations_.begin(); item != observations_.end() && anchors < kAnchors; ++item) {
      const Write* write = item->write;
      if (write != nullptr && write->certainty != Certainty::kPossible) removed += write->units;
      if (write != nullptr && !write->to) continue;
      // Before an increase that gives no old size, one less is the least that must be assumed.
      const int anchor = write == nullptr ? item->reading->size : *write->to - (write->scale_up ? 1 : 0);
      const int centre = anchor + removed;
      for (int size = std::max(centre - kSpread, 0); size <= centre + kSpread; ++size) {
        costs.emplace(size, anchors == 0 && size == centre ? 0 : 1);
      }
      ++anchors;
    }
    return costs;
  }

  PathSteps first_steps(int first_nodes, bool& sized) const {
    int removed = 0;
    std::map<int, int> costs = first_sizes(removed);
    sized = !costs.empty();
    if (!sized) return {{.size = std::max(first_nodes, removed)}};
    if (earlier_ || first_nodes > 0) {
      const bool proved = earlier_ && !has_write(Time::min(), earlier_->line->at);
      for (auto& [size, cost] : costs) cost += proved ? kLoggedCommitWasLost : kOtherFirstSize;
      costs[earlier_ ? earlier_->size : first_nodes] = 0;
    }
    PathSteps steps;
    for (const auto& [size, cost] : costs) steps.push_back({cost, 0, size, size});
    std::ranges::sort(steps);
    return steps;
  }

  // The cheapest way to each size, cheapest first.
  PathSteps advance(const PathSteps& before, const Observation& item) const {
    PathSteps steps;
    for (size_t index = 0; index < before.size(); ++index) {
      const auto offer = [&](int entered, int size, int cost) {
        if (size >= 0) steps.push_back({before[index].cost + cost, index, size, entered});
      };
      const int size = before[index].size;
      if (item.write) {
        offer_write(*item.write, size, offer);
      } else {
        offer(item.reading->size, item.reading->size, size == item.reading->size ? 0 : kResized);
        if (item.doubt && size != item.reading->size) offer(size, size, *item.doubt);
      }
    }
    std::ranges::sort(steps);
    PathSteps best;
    for (const PathStep& step : steps) {
      if (best.size() == kMostSizesKept || step.cost > steps.front().cost + kLoggedCommitWasLost) break;
      if (std::ranges::count(best, step.size, &PathStep::size) == 0) best.push_back(step);
    }
    return best;
  }

  static void offer_write(const Write& write, int size, const auto& offer) {
    const int committed = write.certainty == Certainty::kPossible ? kErrorWasCommitted : 0;
    if (!write.to) {
      offer(size, size - write.units, committed);
    } else if (write.scale_up) {
      // A retry finds the size that it wants.
      offer(std::min(size, *write.to), *write.to, committed + (size > *write.to ? kResized : 0));
    } else if (size > *write.to && size <= *write.to + write.units) {
      offer(size, *write.to, committed + (size == *write.to + write.units ? 0 : kFewerThanNamed));
    } else {
      offer(*write.to + write.units, *write.to, committed + kResized);
    }
    offer(size, size, cost_of_no_commit(write.certainty));
  }

  // A poll shows only that the change was within the interval. The middle has the smallest error.
  static Time likely_time(const Observation& item) {
    const bool polled = item.reading != nullptr && item.reading->lag == Lag::kPolled;
    return item.at - (polled ? kPollInterval / 2 : 0s);
  }

  // A later reading shows only that the change had happened by then.
  static Evidence evidence_of_time(const Observation& item) {
    return item.reading != nullptr && item.reading->lag == Lag::kLive ? Evidence::kSeen
                                                                      : Evidence::kSuspected;
  }

  // A write is seen if its own line confirms it, or the sizes before and after it allow no other explanation.
  void describe(const Path& path, TargetHistory& history) const {
    std::vector<TargetChange>& changes = history.changes;
    std::vector<size_t> unconfirmed;
    bool anchored = earlier_ && earlier_->size == history.initial;
    const auto not_before_last = [&](Time at) {
      return std::max(changes.empty() ? Time{} : changes.back().at, at);
    };
    const auto confirm = [&] {
      for (const size_t change : std::exchange(unconfirmed, {})) changes[change].evidence = Evidence::kSeen;
      anchored = true;
    };
    for (size_t index = 0; index < observations_.size(); ++index) {
      const Observation& item = observations_[index];
      const Decided& step = path[index + 1];

      if (step.entered != path[index].size) {
        unconfirmed.clear();
        changes.push_back({not_before_last(likely_time(item)), item.line, path[index].size, step.entered,
                           nullptr, evidence_of_time(item)});
      }
      if (item.reading != nullptr && item.reading->size == step.size) confirm();
      if (!item.write || step.size == step.entered) continue;
      const Write& write = *item.write;
      const bool sure = write.certainty == Certainty::kSure && history.sized;
      if (sure && write.to) confirm();
      if (!sure && (anchored || write.to) && !write.group_is_guess) unconfirmed.push_back(changes.size());
      const Time at = not_before_last(first_sight(index, step.size));
      changes.push_back({at, write.line, step.entered, step.size, item.write,
                         sure && !write.group_is_guess ? Evidence::kSeen : Evidence::kSuspected});
    }
  }

  // MCM may log a new size before its writer logs the reply.
  Time first_sight(size_t index, int size) const {
    Time at = observations_[index].at;
    if (observations_[index].write->certainty != Certainty::kSure) return at;
    for (size_t back = index; back-- > 0 && observations_[back].reading &&
                              observations_[index].at - observations_[back].at < kRace;) {
      if (observations_[back].reading->size == size) at = observations_[back].at;
    }
    return at;
  }

  const std::optional<Reading>& earlier_;
  std::vector<Observation> observations_;
  std::vector<Time> write_times_;
};

}  // namespace

TargetHistory rebuild_target(const GroupReadings& group, int first_nodes) {
  return TargetSolver(group).solve(first_nodes);
}

}  // namespace scalerace::logs
