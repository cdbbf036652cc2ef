#include "import/logs/history/target.h"

#include <algorithm>
#include <array>
#include <map>
#include <tuple>
#include <utility>

// A shortest path over the sizes that the group can have after each line (Viterbi's algorithm).
namespace scalerace::logs {
namespace {

// What it takes to believe each of these. Only their order, and how many of one outweigh another, matter.
constexpr int kFewerThanNamed = 1;
constexpr int kErrorWasCommitted = 2;
constexpr int kSetTrails = 3;
constexpr int kReadingRacesWrite = 4;
constexpr int kAttemptVanished = 7;
constexpr int kBeganOtherwise = 9;  // than the first nodes, or MCM's first step, suggest
constexpr int kResized = 20;
constexpr int kCommitWasNone = 60;

constexpr Duration kRace = 2s;
constexpr Duration kLongestTrail = 15min;
constexpr Duration kPollInterval = 60s;
constexpr size_t kMostSizesKept = 48;

struct Clue {
  Time at{};
  const Fact* line = nullptr;
  const Reading* reading = nullptr;
  std::optional<size_t> write;
  std::optional<int> doubt;  // the cost of passing over a reading that a write may have overtaken
};

// One way through a clue: from the size before it, by a resize to `entered`, to `size`.
struct Way {
  int size = 0;
  int entered = 0;
  int64_t cost = 0;
  size_t previous = 0;
};
using Ways = std::vector<Way>;

void sort_by_cost(Ways& ways) {
  std::ranges::sort(ways, {},
                    [](const Way& way) { return std::tuple(way.cost, way.previous, way.size, way.entered); });
}

class TargetSolver {
 public:
  TargetSolver(const std::vector<Write>& writes, const std::vector<size_t>& own,
               const GroupReadings& readings)
      : writes_(writes), earlier_(readings.earlier) {
    for (const size_t index : own) {
      clues_.push_back({writes[index].at, writes[index].line, nullptr, index});
      write_times_.push_back(writes[index].at);
    }
    std::ranges::sort(write_times_);
    for (const Reading& reading : readings.readings) {
      clues_.push_back({reading.line->at, reading.line, &reading, std::nullopt, doubt_of(reading)});
    }
    std::ranges::sort(clues_, {}, [](const Clue& clue) {
      return std::tuple(clue.at, clue.line->source.file, clue.line->order, clue.write);
    });
  }

  TargetHistory solve(int first_nodes) {
    TargetHistory history;
    std::vector<Ways> layers{first_ways(first_nodes, history.sized)};
    for (const Clue& clue : clues_) layers.push_back(advance(layers.back(), clue));
    Ways path(layers.size());
    for (size_t layer = layers.size(), way = 0; layer-- > 0; way = path[layer].previous)
      path[layer] = layers[layer][way];
    history.initial = path.front().size;
    describe(path, history);
    return history;
  }

 private:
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
    for (auto clue = clues_.begin(); clue != clues_.end() && anchors < kAnchors; ++clue) {
      const Write* write = clue->write ? &writes_[*clue->write] : nullptr;
      if (write != nullptr && write->certainty != Certainty::kPossible) removed += write->units;
      if (write != nullptr && !write->to) continue;
      // Before a raise that gives no old size, one less is the least that must be assumed.
      const int anchor = write == nullptr ? clue->reading->size : *write->to - (write->order ? 1 : 0);
      const int centre = anchor + removed;
      for (int size = std::max(centre - kSpread, 0); size <= centre + kSpread; ++size) {
        costs.emplace(size, anchors == 0 && size == centre ? 0 : 1);
      }
      ++anchors;
    }
    return costs;
  }

  Ways first_ways(int first_nodes, bool& sized) const {
    int removed = 0;
    std::map<int, int> costs = first_sizes(removed);
    sized = !costs.empty();
    if (!sized) return {{std::max(first_nodes, removed)}};
    if (earlier_ || first_nodes > 0) {
      const bool proved = earlier_ && !has_write(Time::min(), earlier_->line->at);
      for (auto& [size, cost] : costs) cost += proved ? kCommitWasNone : kBeganOtherwise;
      costs[earlier_ ? earlier_->size : first_nodes] = 0;
    }
    Ways ways;
    for (const auto& [size, cost] : costs) ways.push_back({size, size, cost});
    sort_by_cost(ways);
    return ways;
  }

  // The cheapest way to each size, cheapest first.
  Ways advance(const Ways& before, const Clue& clue) const {
    Ways ways;
    for (size_t index = 0; index < before.size(); ++index) {
      const auto offer = [&](int entered, int size, int cost) {
        if (size >= 0) ways.push_back({size, entered, before[index].cost + cost, index});
      };
      const int size = before[index].size;
      if (clue.write) {
        offer_write(writes_[*clue.write], size, offer);
      } else {
        offer(clue.reading->size, clue.reading->size, size == clue.reading->size ? 0 : kResized);
        if (clue.doubt && size != clue.reading->size) offer(size, size, *clue.doubt);
      }
    }
    sort_by_cost(ways);
    Ways best;
    for (const Way& way : ways) {
      if (best.size() == kMostSizesKept || way.cost > ways.front().cost + kCommitWasNone) break;
      if (std::ranges::count(best, way.size, &Way::size) == 0) best.push_back(way);
    }
    return best;
  }

  static void offer_write(const Write& write, int size, const auto& offer) {
    const int committed = write.certainty == Certainty::kPossible ? kErrorWasCommitted : 0;
    if (!write.to) {
      offer(size, size - write.units, committed);
    } else if (write.order) {
      // A retry finds the size that it wants.
      offer(std::min(size, *write.to), *write.to, committed + (size > *write.to ? kResized : 0));
    } else if (size > *write.to && size <= *write.to + write.units) {
      offer(size, *write.to, committed + (size == *write.to + write.units ? 0 : kFewerThanNamed));
    } else {
      offer(*write.to + write.units, *write.to, committed + kResized);
    }
    constexpr std::array kUncommitted{0, kAttemptVanished, kCommitWasNone};
    offer(size, size, kUncommitted.at(static_cast<size_t>(write.certainty)));
  }

  // A poll tells only that it was within the interval, and the middle is the least wrong.
  static Time likely_time(const Clue& clue) {
    const bool polled = clue.reading != nullptr && clue.reading->lag == Lag::kPolled;
    return clue.at - (polled ? kPollInterval / 2 : 0s);
  }

  // A write is seen if its own line says so, or the sizes before and after it leave no other account.
  void describe(const Ways& path, TargetHistory& history) const {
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
    for (size_t index = 0; index < clues_.size(); ++index) {
      const Clue& clue = clues_[index];
      const Way& way = path[index + 1];

      if (way.entered != path[index].size) {
        unconfirmed.clear();
        changes.push_back({not_before_last(likely_time(clue)), clue.line, path[index].size, way.entered});
      }
      if (clue.reading != nullptr && clue.reading->size == way.size) confirm();
      if (!clue.write || way.size == way.entered) continue;
      const Write& write = writes_[*clue.write];
      const bool sure = write.certainty == Certainty::kSure && history.sized;
      if (sure && write.to) confirm();
      if (!sure && (anchored || write.to)) unconfirmed.push_back(changes.size());
      const Time at = not_before_last(first_sight(index, way.size));
      changes.push_back(
          {at, write.line, way.entered, way.size, clue.write, sure ? Evidence::kSeen : Evidence::kSuspected});
    }
  }

  // MCM may log a new size before its writer logs the reply.
  Time first_sight(size_t index, int size) const {
    Time at = clues_[index].at;
    if (writes_[*clues_[index].write].certainty != Certainty::kSure) return at;
    for (size_t back = index;
         back-- > 0 && clues_[back].reading && clues_[index].at - clues_[back].at < kRace;) {
      if (clues_[back].reading->size == size) at = clues_[back].at;
    }
    return at;
  }

  const std::vector<Write>& writes_;
  const std::optional<Reading>& earlier_;
  std::vector<Clue> clues_;
  std::vector<Time> write_times_;
};

}  // namespace

TargetHistory rebuild_target(const std::vector<Write>& writes, const std::vector<size_t>& own,
                             const GroupReadings& readings, int first_nodes) {
  return TargetSolver(writes, own, readings).solve(first_nodes);
}

}  // namespace scalerace::logs
