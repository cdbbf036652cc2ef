#include "models/api/server.h"

#include <algorithm>

namespace scalerace::api {
namespace {

constexpr Duration kUpdateTimeout = 34s;
constexpr Duration kRequestTimeout = 60s;

bool covers(const action::ApiFault& fault, Actor client, const Call& call) {
  return fault.client == client && fault.covers(call.resource) &&
         fault.verb.value_or(call.verb()) == call.verb() && (!fault.only || fault.only == call.move);
}

void postpone(RequestOutcome& outcome, Duration wait) {
  outcome.served += wait;
  outcome.answered += wait;
}

void refuse(RequestOutcome& outcome, Status status, std::optional<Duration> retry_after) {
  outcome.served = kNever;
  outcome.failure = status;
  outcome.retry_after = retry_after;
}

// Upstream, for what is sent again: checkWait, and isErrRetryableFunc in Request.request.
void disturb(RequestOutcome& outcome, const action::ApiFault& what, const Fault& fault, const Call& call,
             Time now) {
  outcome.fault = fault.began;
  switch (what.mode) {
    case ApiFaultMode::kDelay: return postpone(outcome, what.delay);
    case ApiFaultMode::kHold: return postpone(outcome, fault.until - now);
    case ApiFaultMode::kReject: return refuse(outcome, Status::kServerError, std::nullopt);
    case ApiFaultMode::kThrottle: return refuse(outcome, Status::kThrottled, what.delay);
    case ApiFaultMode::kUnavailable: return refuse(outcome, Status::kServerError, what.delay);
    case ApiFaultMode::kDisconnect:
      outcome.disconnected = true;
      return refuse(outcome, Status::kServerError,
                    call.verb() == Verb::kRead ? std::optional<Duration>(1s) : std::nullopt);
    case ApiFaultMode::kLostReply: return;
  }
}

// A 504 has no Retry-After. An update that has timed out can still commit, until the limit for any request.
void time_out(RequestOutcome& outcome, const Call& call, Time sent) {
  const bool update = call.method == Method::kUpdate || call.method == Method::kUpdateStatus;
  const Time timeout = sent + (update ? kUpdateTimeout : kRequestTimeout);
  if (outcome.answered > timeout) {
    outcome.answered = timeout;
    outcome.failure = Status::kTimeout;
    outcome.retry_after.reset();
  }
  if (outcome.served > sent + kRequestTimeout) outcome.served = kNever;
}

}  // namespace

Server::Server(Environment& environment, const Settings& settings)
    : environment_(environment), settings_(settings) {
  using enum PriorityLevel;
  for (const PriorityLevel level : {kLeaderElection, kWorkloadHigh, kWorkloadLow})
    levels_.emplace_back(settings, level, environment.random.stream("flow control"));
}

void Server::inject(const action::ApiFault& what, FaultHandle fault) {
  request_faults_.push_back({what, std::move(fault)});
}

void Server::inject(const action::StaleWatch& what, FaultHandle fault) {
  watch_faults_.push_back({what, std::move(fault)});
}

void Server::set_available(Actor component, bool available) {
  std::erase(available_, component);
  if (available) available_.push_back(component);
}

RequestOutcome Server::send(Actor client, const Call& call, Duration round_trip, Duration timeout,
                            const std::shared_ptr<Operation>& operation) {
  const Time now = environment_.now();
  RequestOutcome outcome{.served = now + call.work + round_trip / 2,
                         .answered = now + call.work + round_trip};
  const RequestFault* fault = fault_for(client, call, false);
  if (fault != nullptr) disturb(outcome, fault->what, *fault->fault, call, now);
  if (outcome.served < kNever) {
    // Upstream: getRequestWaitContext.
    const Duration wait_limit = std::min(timeout, kRequestTimeout) / 4;
    LevelQueues& level = levels_[static_cast<size_t>(priority_level_of(client, call.resource))];
    const Admission admission = level.admit(client, now, call.work + round_trip, wait_limit);
    postpone(outcome, admission.wait);
    if (admission.retry_after) refuse(outcome, Status::kThrottled, admission.retry_after);
  }
  if (fault != nullptr) time_out(outcome, call, now);
  if (operation && outcome.served < kNever) {
    const auto place = in_flight_.claim();
    in_flight_[place] = {client, call, operation};
    environment_.queue.at(outcome.served, [this, place] { serve(std::move(in_flight_.release(place))); });
  }
  return outcome;
}

Time Server::lease_at_risk(Actor client, Duration patience, bool reads) const {
  const Time now = environment_.now();
  const auto threatens = [&](const RequestFault& one) {
    const action::ApiFault& what = one.what;
    if (one.fault->over || what.client != client || !what.covers(Resource::kLeases)) return false;
    const bool harmless =
        (what.mode == ApiFaultMode::kDelay && what.delay + settings_.latency.max < patience) ||
        (what.verb == Verb::kRead && !reads);
    return what.resource || !harmless;
  };
  if (settings_.latency.max >= patience || std::ranges::any_of(request_faults_, threatens)) return now;
  return levels_[static_cast<size_t>(priority_level_of(client, Resource::kLeases))].next_overload(now);
}

// Finds the first fault that takes the request, and counts the request against it.
Server::RequestFault* Server::fault_for(Actor client, const Call& call, bool reply_only) {
  if (request_faults_.empty()) return nullptr;
  std::erase_if(request_faults_, [](const RequestFault& one) { return one.fault->over; });
  for (RequestFault& one : request_faults_) {
    if ((one.what.mode == ApiFaultMode::kLostReply) != reply_only || !covers(one.what, client, call))
      continue;
    one.fault->touched();
    if (one.what.count && --*one.what.count <= 0) one.fault->spent();
    return &one;
  }
  return nullptr;
}

void Server::serve(InFlight request) {
  Operation& operation = *request.operation;
  operation.reply = operation.apply();
  operation.committed = operation.reply == Status::kOk && request.call.verb() == Verb::kWrite;
  if (!operation.committed) return;
  operation.fault = lose_reply(request.client, request.call);
  if (operation.fault.valid()) operation.reply = Status::kServerError;
}

RecordId Server::lose_reply(Actor client, const Call& call) {
  const RequestFault* fault = fault_for(client, call, true);
  return fault != nullptr ? fault->fault->began : RecordId();
}

Time Server::stalled_until(Actor client, Resource resource) {
  Time until = kLongAgo;
  std::erase_if(watch_faults_, [](const WatchFault& one) { return one.fault->over; });
  for (const WatchFault& one : watch_faults_) {
    if (one.what.client != client || one.what.resource.value_or(resource) != resource) continue;
    one.fault->touched();
    until = std::max(until, one.fault->until);
  }
  return until;
}

}  // namespace scalerace::api
