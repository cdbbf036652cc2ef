#include "models/api/client.h"

#include <algorithm>

namespace scalerace::api {
namespace {

constexpr int kMostResends = 10;

}  // namespace

Task<Response> Client::touch(Call call) {
  // A write can lose its reply, so the server must see it even though it changes nothing here.
  if (call.verb() == Verb::kWrite) return command(call, [] { return Status::kOk; });
  return exchange(call, nullptr);
}

// Upstream: Request.request and withRetry. A request is sent again with a new token and the same body, and
// the caller never knows.
Task<Response> Client::exchange(Call call, std::shared_ptr<Operation> operation) {
  Process& process = program_.process;
  for (int resends = 0;; ++resends) {
    record::Request attempt{call.resource, call.method, call.group, call.workload,
                            process.now(), kNever,      kNever};
    const std::optional<Time> go = bucket_.reserve(process.now(), call.deadline);
    if (!go) {
      attempt.status = Status::kTimeout;
      co_return Response{attempt.status, program_.emit(attempt)};
    }
    co_await process.sleep_until(*go);

    attempt.sent = process.now();
    if (resends == 0) call.deadline = std::min(call.deadline, attempt.sent + timeout_);
    const Duration round_trip = latency_.draw(program_.server.settings().latency);
    const RequestOutcome outcome =
        program_.server.send(program_.actor, call, round_trip, timeout_, operation);
    // Even without latency the server must get its turn first.
    co_await process.sleep_until(std::min(std::max(outcome.answered, attempt.sent + 1us), call.deadline));

    const Response response = conclude(attempt, call, outcome, operation.get());
    if (!outcome.retry_after || resends == kMostResends) co_return response;
    co_await process.sleep_until(std::min(process.now() + *outcome.retry_after, call.deadline));
    if (process.now() >= call.deadline) co_return Response{Status::kTimeout, response.record};
  }
}

Response Client::conclude(record::Request attempt, const Call& call, const RequestOutcome& outcome,
                          const Operation* operation) {
  Causes causes{outcome.fault};
  attempt.served = outcome.served;
  attempt.status = outcome.answered >= call.deadline ? Status::kTimeout : outcome.failure;
  if (operation != nullptr) {
    attempt.committed = operation->committed;
    if (attempt.status == Status::kOk) attempt.status = operation->reply;
    causes[1] = operation->fault;
  }
  return {attempt.status, program_.emit(attempt, causes)};
}

}  // namespace scalerace::api
