#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "models/objects/names.h"
#include "models/objects/trace.h"
#include "scenarios/format/scenario.h"

namespace scalerace::html {

// Counts of requests, whether or not they were kept.
struct Traffic {
  int64_t requests = 0;
  int64_t waited = 0;  // for a token
  int64_t failed = 0;
  int64_t lost_replies = 0;  // failed, yet committed
  Duration longest_wait{};

  Traffic& operator+=(const Traffic& other);
};

// What one actor did in one of the equal parts into which a run is cut.
struct Slice {
  Traffic traffic;
  int64_t actions = 0;
  std::vector<Record> kept;  // the most telling of its requests and actions, in no order
};

// Loops of the autoscaler that followed each other and ended alike.
struct LoopStretch {
  Time from{};
  Time to{};
  int loops = 0;
  LoopExit exit{};
  bool idle = false;  // they ran to their end and started nothing
};

// One occurrence of a scenario's event. One that does not last has `to` equal to its time.
struct Occurrence {
  Record began;
  Time to{};
};

// A write of a target or of replicas.
struct Change {
  Record write;
  std::optional<Record> belief;  // the writer's latest GroupSeen or HpaSynced of that subject
};

// The series that results lack: beliefs, and the truths to hold them against.
struct GroupHistory {
  StepSeries seen_target;
  StepSeries active_machines;  // not being deleted
  StepSeries coming_machines;  // active, and not Ready so far
};

struct WorkloadHistory {
  StepSeries seen_pending;
  StepSeries recommended;  // by the HPA, from the metrics alone
};

// What a page draws of a trace. However many requests a run makes, it keeps a bounded number.
struct Activity {
  Names names;
  Duration duration{};
  std::vector<NamedSeries> observed;
  Duration slice_length{};
  std::array<std::vector<Slice>, kEnumSize<Actor>> lanes;  // empty for an actor that did nothing
  std::vector<LoopStretch> loops;
  std::vector<Occurrence> events;
  std::vector<Change> changes;
  std::vector<GroupHistory> groups;
  std::vector<WorkloadHistory> workloads;
};

// How much a request or an action tells a reader; 0 for any other record. Where not all fit, the highest
// stay.
int interest_of(const Record& record);

}  // namespace scalerace::html
