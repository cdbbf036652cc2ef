#pragma once

#include <functional>

#include "models/api/client.h"

namespace scalerace::api {

// client-go's LeaderElector, for one life of a program that has no other replica. While no renewal can fail,
// it sends none.
class Elector {
 public:
  struct Callbacks {
    std::function<void()> lead;
    // Ends the process, because a request for that resource has failed.
    std::function<void(Resource, RecordId request)> exit;
  };

  // `lease` is the resourceVersion of the Lease, which outlives the process.
  Elector(Program& program, const Candidate& candidate, int& lease, Callbacks callbacks);

  // Starts as the leader, as at time 0.
  void lead();
  // Starts after a `restart` event, whose downtime includes an election that nothing disturbs.
  void resume();
  // Starts after the program has exited by itself.
  void campaign() { program_.process.spawn(acquire(candidate_.new_identity)); }

  // Looks whether renewals can fail, now or later. Call it when a fault begins.
  void watch();

 private:
  Time at_risk(bool reads) const;
  bool lease_valid() const { return program_.now() < observed_at_ + candidate_.flags.lease_duration; }
  void exit(Resource resource);

  Task<> acquire(bool held_by_another);
  Task<> keep_renewing();
  Task<bool> renew();
  Task<> release();
  Task<bool> try_acquire_or_renew(Time deadline);
  Task<bool> read(Time deadline);
  Task<bool> write(Time deadline);

  Program& program_;
  const Candidate& candidate_;
  int& lease_;
  Callbacks callbacks_;
  Client client_;
  Random random_;
  bool leading_ = false;
  bool renewing_ = false;
  bool held_by_another_ = false;
  int known_version_ = -1;
  int read_version_ = -1;
  Time observed_at_ = kLongAgo;  // when it last saw the lease change
  RecordId last_request_;
};

}  // namespace scalerace::api
