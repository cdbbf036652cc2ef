#include "models/api/elector.h"

#include <algorithm>

namespace scalerace::api {

// Each program makes a clientset for this alone, so its other requests never hold a renewal up.
Elector::Elector(Program& program, const Candidate& candidate, int& lease, Callbacks callbacks)
    : program_(program),
      candidate_(candidate),
      lease_(lease),
      callbacks_(std::move(callbacks)),
      client_(program, "leader election", {.qps = -1}, candidate.request_timeout),
      random_(program.random.stream("elector")) {}

Time Elector::at_risk(bool reads) const {
  if (!candidate_.flags.enabled) return kNever;
  const Duration patience =
      std::min(candidate_.request_timeout, candidate_.flags.renew_deadline / (reads ? 2 : 1));
  return program_.server.lease_at_risk(program_.actor, patience, reads);
}

void Elector::lead() {
  leading_ = true;
  callbacks_.lead();
  watch();
}

void Elector::resume() {
  if (at_risk(true) > program_.now()) return lead();
  program_.process.spawn(acquire(false));
}

void Elector::watch() {
  if (!leading_ || renewing_) return;
  const Time from = at_risk(!candidate_.renews_without_reading);
  if (from > program_.now()) return program_.process.at(from, [this] { watch(); });
  renewing_ = true;
  program_.process.spawn(keep_renewing());
}

// A task cannot destroy itself, so the exit is an event of its own.
void Elector::exit(Resource resource) {
  program_.process.at(program_.now(), [this, resource] {
    const auto end_process = callbacks_.exit;
    end_process(resource, last_request_);
  });
}

// Upstream: LeaderElector.acquire.
Task<> Elector::acquire(bool held_by_another) {
  if (candidate_.lists_nodes_first) {
    const Response listed = co_await client_.touch({Resource::kNodes, Method::kList});
    last_request_ = listed.record;
    if (!listed.ok()) co_return exit(Resource::kNodes);
  }
  held_by_another_ = held_by_another;
  const Duration period = candidate_.flags.retry_period;
  while (true) {
    const bool acquired = co_await try_acquire_or_renew(kNever);
    if (acquired) break;
    co_await program_.process.sleep(random_.draw({period, period + period * 12 / 10}));
  }
  program_.process.at(program_.now(), [this] { lead(); });
}

// Upstream: LeaderElector.renew. Each renewal has a deadline of its own, so a process that hangs between two
// of them renews its lease when it wakes.
Task<> Elector::keep_renewing() {
  known_version_ = lease_;
  observed_at_ = program_.now();
  co_await program_.process.sleep(random_.draw({0s, candidate_.flags.retry_period}));
  while (at_risk(!candidate_.renews_without_reading) <= program_.now()) {
    const bool renewed = co_await renew();
    if (!renewed) {
      co_await release();
      co_return exit(Resource::kLeases);
    }
    co_await program_.process.sleep(candidate_.flags.retry_period);
  }
  renewing_ = false;
  watch();
}

// Upstream: wait.PollUntilContextTimeout, which tries at each tick.
Task<bool> Elector::renew() {
  const Time began = program_.now();
  const Time deadline = began + candidate_.flags.renew_deadline;
  const Duration period = candidate_.flags.retry_period;
  while (program_.now() < deadline) {
    const Time next_tick = began + ((program_.now() - began) / period + 1) * period;
    const bool renewed = co_await try_acquire_or_renew(deadline);
    if (renewed) co_return true;
    co_await program_.process.sleep_until(std::min(next_tick, deadline));
  }
  co_return false;
}

// Upstream: LeaderElector.release.
Task<> Elector::release() {
  const RecordId failed_renewal = last_request_;
  const Time deadline = std::min(kNever, program_.now() + candidate_.release_timeout);
  bool writes = candidate_.release == Candidate::Release::kUpdate;
  if (candidate_.release == Candidate::Release::kReadAndUpdate) writes = co_await read(deadline);
  if (writes) co_await write(deadline);
  last_request_ = failed_renewal;
}

// Upstream: LeaderElector.tryAcquireOrRenew.
Task<bool> Elector::try_acquire_or_renew(Time deadline) {
  if (candidate_.renews_without_reading && !held_by_another_ && lease_valid()) {
    const bool written = co_await write(deadline);
    if (written) co_return true;
  }
  const bool found = co_await read(deadline);
  if (!found || (held_by_another_ && lease_valid())) co_return false;
  co_return co_await write(deadline);
}

Task<bool> Elector::read(Time deadline) {
  if (program_.now() >= deadline) co_return false;
  const Call call{.resource = Resource::kLeases, .method = Method::kGet, .deadline = deadline};
  const auto get = [lease = &lease_](int& version) {
    version = *lease;
    return Status::kOk;
  };
  const Reply<int> reply = co_await client_.request<int>(call, get);
  last_request_ = reply.record;
  if (!reply.ok()) co_return false;
  if (reply.object != read_version_) observed_at_ = program_.now();
  known_version_ = read_version_ = reply.object;
  co_return true;
}

Task<bool> Elector::write(Time deadline) {
  if (program_.now() >= deadline) co_return false;
  const Call call{.resource = Resource::kLeases, .method = Method::kUpdate, .deadline = deadline};
  const auto update = [lease = &lease_, version = known_version_] {
    if (*lease != version) return Status::kConflict;
    ++*lease;
    return Status::kOk;
  };
  const Response response = co_await client_.command(call, update);
  last_request_ = response.record;
  if (!response.ok()) co_return false;
  ++known_version_;
  observed_at_ = program_.now();
  held_by_another_ = false;
  co_return true;
}

}  // namespace scalerace::api
