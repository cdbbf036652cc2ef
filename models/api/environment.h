#pragma once

#include <functional>
#include <memory>

#include "models/objects/catalog.h"
#include "models/objects/questions.h"
#include "sim/event_queue.h"
#include "sim/random.h"
#include "trace/trace.h"

namespace scalerace {

// What every model of one run shares.
struct Environment {
  EventQueue& queue;
  Trace& trace;
  const Catalog& catalog;
  Policy& policy;
  Random random;  // only to take named streams from
  bool skip_nothing = false;

  Time now() const { return queue.now(); }
};

// Who makes a change and why, for the trace.
struct Origin {
  Actor actor = actors::kCluster;
  Causes causes{};
  SizeReason size_reason = SizeReason::kResize;
  DeletionReason deletion_reason = DeletionReason::kSurplus;
  RecordId loop;
  RecordId removal;
};

// One occurrence of a fault event, as the model that suffers it sees it.
struct Fault {
  RecordId began;
  Time until = kNever;
  bool over = false;
  std::function<void()> touched;  // call when it changes what happens
  std::function<void()> spent;    // call to end it before its time
};
using FaultHandle = std::shared_ptr<Fault>;

}  // namespace scalerace
