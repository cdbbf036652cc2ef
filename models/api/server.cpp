#include "models/api/server.h"

#include <algorithm>

namespace scalerace::api {
namespace {

constexpr Duration kUpdateTimeout = 34s;
constexpr Duration kRequestTimeout = 60s;

bool covers(const action::ApiFault& fault, Actor client, const Call& call) {
  return fault.client == client && fault.resource.value_or(call.resource) == call.resource &&
         fault.verb.value_or(call.verb()) == call.verb();
}

}  // namespace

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

RequestOutcome Server::send(Actor client, const Call& call, Duration round_trip,
                            const std::shared_ptr<Operation>& operation) {
  const Time now = environment_.now();
  RequestOutcome outcome{.served = now + call.work + round_trip / 2,
                         .answered = now + call.work + round_trip};
  if (const RequestFault* fault = fault_for(client, call, false)) disturb(outcome, *fault, call);
  if (operation && outcome.served < kNever) {
    const auto place = in_flight_.claim();
    in_flight_[place] = {client, call, operation};
    environment_.queue.at(outcome.served, [this, place] { serve(std::move(in_flight_.release(place))); });
  }
  return outcome;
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

void Server::disturb(RequestOutcome& outcome, const RequestFault& fault, const Call& call) const {
  const Time now = environment_.now();
  outcome.fault = fault.fault->began;
  if (fault.what.mode == ApiFaultMode::kReject || fault.what.mode == ApiFaultMode::kThrottle) {
    outcome.served = kNever;
    outcome.failure = fault.what.mode == ApiFaultMode::kReject ? Status::kServerError : Status::kThrottled;
    outcome.retry_after = fault.what.delay;
    return;
  }
  const Duration wait = fault.what.mode == ApiFaultMode::kHold ? fault.fault->until - now : fault.what.delay;
  outcome.served += wait;
  outcome.answered += wait;
  // An update that has timed out can still commit, until the limit for any request.
  const bool update = call.method == Method::kUpdate || call.method == Method::kUpdateStatus;
  const Time timeout = now + (update ? kUpdateTimeout : kRequestTimeout);
  if (outcome.answered > timeout) {
    outcome.answered = timeout;
    outcome.failure = Status::kTimeout;
  }
  if (outcome.served > now + kRequestTimeout) outcome.served = kNever;
}

void Server::serve(InFlight request) {
  Operation& operation = *request.operation;
  operation.reply = operation.apply();
  operation.committed = operation.reply == Status::kOk && request.call.verb() == Verb::kWrite;
  if (!operation.committed) return;
  if (const RequestFault* fault = fault_for(request.client, request.call, true)) {
    operation.reply = Status::kServerError;
    operation.fault = fault->fault->began;
  }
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
