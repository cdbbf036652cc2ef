#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <vector>

#include "models/objects/names.h"
#include "reports/html/drawing/time_axis.h"
#include "scenarios/format/scenario.h"
#include "trace/trace.h"

namespace scalerace::html {

inline bool is_write(const record::Request& request) {
  return !is_any(request.method, Method::kGet, Method::kList);
}

// Counts of requests, whether or not they were kept.
struct Traffic {
  int64_t requests = 0;
  int64_t waited = 0;        // for a token
  int64_t failed = 0;        // all that did not succeed, the next four among them
  int64_t lost_replies = 0;  // failed, yet committed
  int64_t conflicts = 0;
  int64_t refused_evictions = 0;
  int64_t not_found = 0;
  Duration longest_wait{};

  // The answers that a healthy cluster gives too.
  int64_t declined() const { return conflicts + refused_evictions + not_found; }
  int64_t errors() const { return failed - declined(); }

  static Traffic of(const Record& request);
  Traffic& operator+=(const Traffic& other);
};

// What one actor did in one of the equal parts into which a run is cut.
struct Slice {
  Traffic traffic;
  int64_t action_count = 0;
  // The most important of each, in no order.
  std::vector<Record> requests;
  std::vector<Record> actions;
};

// Consecutive loops of a controller that ended in the same way.
struct LoopStretch {
  Time from{};
  Time to{};
  int loops = 0;
  std::string_view exit;  // empty if they ran to their end
  bool aborted = false;
  bool idle = false;  // they ran to their end and started nothing
  RecordId first_end;
};

// One occurrence of a scenario's event. One that does not last has `to` equal to its time.
struct Occurrence {
  Record began;
  Time to{};
};

// A write of a target or of replicas.
struct Change {
  Record write;
  std::optional<Record> belief;  // the writer's latest view of that group or workload
};

struct BelievedSeries {
  Actor actor;
  StepSeries steps;
};

// The series that results lack: beliefs, and the true values to compare them with. An empty one is unknown.
struct GroupHistory {
  BelievedSeries seen_target;
  StepSeries working_machines;
  StepSeries booting_machines;
};

struct WorkloadHistory {
  BelievedSeries seen_pending;
  BelievedSeries recommended;  // from the metrics alone
  StepSeries cpu_load;         // totals, in thousandths
  StepSeries memory_load;
};

// What a page draws of a trace. However many requests a run makes, it keeps a bounded number.
struct Activity {
  Names names;
  Duration duration{};
  std::vector<NamedSeries> observed;
  Duration slice_length{};
  std::map<std::string_view, std::vector<Slice>> lanes;  // by actor, if it did anything
  std::map<Actor, std::vector<LoopStretch>> loops;
  std::vector<Occurrence> events;
  std::vector<Change> changes;  // the first of them
  int64_t change_count = 0;
  std::vector<GroupHistory> groups;
  std::vector<WorkloadHistory> workloads;
};

// Where not all requests or actions can be kept or drawn, the first in this order are: failures before
// waits before writes before reads, and key steps before details. Equals are picked evenly over time.
bool more_important(const Record& one, const Record& other);

// What one actor did within a figure's time. It points into the Activity.
struct LaneContent {
  // A slice's traffic, where some of its requests were not kept; else one request's.
  struct Load {
    Time from{};
    Time to{};
    Traffic traffic;
  };

  std::vector<const Record*> requests;  // the most important first
  std::vector<const Record*> actions;   // likewise
  std::vector<Load> loads;
  Traffic traffic;
  int64_t action_count = 0;
  bool approximate = false;  // the counts include slices that reach beyond the figure

  bool empty() const { return traffic.requests == 0 && action_count == 0; }
};

LaneContent lane_content(const Activity& activity, Actor actor, const TimeAxis& axis);

}  // namespace scalerace::html
