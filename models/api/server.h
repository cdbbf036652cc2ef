#pragma once

#include <algorithm>
#include <memory>
#include <optional>
#include <vector>

#include "models/api/environment.h"
#include "models/api/flow_control.h"
#include "sim/slab.h"

namespace scalerace::api {

// What a request is, as far as faults and the trace care.
struct Call {
  Resource resource{};
  Method method{};
  GroupId group;
  WorkloadId workload;
  Time deadline = kNever;            // the caller's, which includes the wait for a token
  Duration work{};                   // what the server takes besides the round trip
  std::optional<TargetMove> move{};  // what it would do to a group's target

  Verb verb() const { return method == Method::kGet || method == Method::kList ? Verb::kRead : Verb::kWrite; }
};

// What a request does at the server. It owns all that it needs, since its sender may die meanwhile.
class Operation {
 public:
  virtual ~Operation() = default;
  virtual Status apply() = 0;

  Status reply = Status::kOk;
  bool committed = false;
  RecordId fault;  // that lost the reply
};

// The fate of a request that has been sent.
struct RequestOutcome {
  Time served = kNever;
  Time answered{};
  Status failure = Status::kOk;           // in place of the operation's own reply
  std::optional<Duration> retry_after{};  // if client-go sends it again
  bool disconnected = false;
  RecordId fault;
};

// The way to the API server and back, with all that can go wrong on it.
class Server {
 public:
  Server(Environment& environment, const Settings& settings);

  Environment& environment() const { return environment_; }
  const Settings& settings() const { return settings_; }

  void inject(const action::ApiFault& what, FaultHandle fault);
  void inject(const action::StaleWatch& what, FaultHandle fault);

  // `operation` is null for a request that only costs time and a token. `timeout` is the client's.
  RequestOutcome send(Actor client, const Call& call, Duration round_trip, Duration timeout,
                      const std::shared_ptr<Operation>& operation);

  // From when a request for that client's lease may fail or take `patience`, as far as is known now; kNever
  // if it cannot. Only writes count, unless it `reads` too.
  Time lease_at_risk(Actor client, Duration patience, bool reads) const;
  // Call it when a write has committed. The fault that loses its reply; not valid if none does.
  RecordId lose_reply(Actor client, const Call& call);

  // Until when that cache does not advance; a time in the past if it does.
  Time stalled_until(Actor client, Resource resource);

  // What the status of a controller's own Deployment says. One that hangs still looks available.
  bool available(Actor component) const { return std::ranges::count(available_, component) > 0; }
  void set_available(Actor component, bool available);

 private:
  struct RequestFault {
    action::ApiFault what;
    FaultHandle fault;
  };
  struct WatchFault {
    action::StaleWatch what;
    FaultHandle fault;
  };
  struct InFlight {
    Actor client{};
    Call call;
    std::shared_ptr<Operation> operation;
  };

  RequestFault* fault_for(Actor client, const Call& call, bool reply_only);
  void serve(InFlight request);

  Environment& environment_;
  const Settings& settings_;
  std::vector<LevelQueues> levels_;  // those that the controllers use
  std::vector<RequestFault> request_faults_;
  std::vector<WatchFault> watch_faults_;
  std::vector<Actor> available_;
  Slab<InFlight> in_flight_;
};

}  // namespace scalerace::api
