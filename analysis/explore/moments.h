#pragma once

#include <map>
#include <optional>
#include <tuple>

#include "sim/random.h"
#include "trace/trace.h"

namespace scalerace::explore {

// A time in a run at which a fault might matter, and who was busy with what. All but the time may be unknown.
struct Moment {
  Time at{};
  std::optional<Actor> actor{};
  std::optional<Resource> resource{};  // of a request that was sent then
  Verb verb = Verb::kWrite;
  GroupId group{};
};

// Samples a run's moments: requests as they are sent, changes as they happen, and timers as they run out.
// A sort of moment is drawn by its weight, however often it occurs, so that the one write that lowers a
// target is not lost among thousands of routine reads.
class Moments : public Observer {
 public:
  Moments(Time end, Random random) : end_(end), random_(random) {}

  void on_record(const Record& record) override;

  std::optional<Moment> draw(Random& random) const;

 private:
  // The kind of record, its actor, and its reason, change or request.
  using Sort = std::tuple<uint64_t, size_t, int>;

  // A reservoir: every moment of the sort is as likely to be in it.
  struct Sample {
    uint64_t seen = 0;
    uint64_t weight = 1;
    std::array<Moment, 4> kept{};
  };

  void keep(const Sort& sort, const Moment& moment, uint64_t weight);

  Time end_;
  Random random_;
  std::array<std::optional<uint64_t>, kMostKinds> places_{};  // by kind
  std::map<Sort, Sample> samples_;
};

}  // namespace scalerace::explore
