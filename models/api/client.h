#pragma once

#include <memory>
#include <string_view>
#include <utility>

#include "models/api/program.h"
#include "models/api/store.h"
#include "models/api/token_bucket.h"
#include "models/objects/api_objects.h"

namespace scalerace::api {

struct Response {
  Status status = Status::kOk;
  RecordId record;  // of the request

  bool ok() const { return status == Status::kOk; }
};

template <class T>
struct Reply : Response {
  T object{};  // if ok
};

// One clientset: a token bucket, and requests that take time and can fail.
class Client {
 public:
  // `timeout` covers all attempts of a request, from its first token on.
  Client(Program& program, std::string_view name, RateLimit limit, Duration timeout = kNever)
      : program_(program), bucket_(limit), timeout_(timeout), latency_(program.random.stream(name)) {}

  // When a request that is made now would be sent.
  Time next_turn() const { return bucket_.next_turn(program_.process.now()); }

  // A request whose result does not matter to the model, only its cost.
  Task<Response> touch(Call call);

  // Any request. `effect` runs at the server, as `Status effect(Result&)`, and must own what it uses.
  template <class Result, class Effect>
  Task<Reply<Result>> request(Call call, Effect effect) {
    const auto operation = bind<Result>(std::move(effect));
    const Response response = co_await exchange(call, operation);
    Reply<Result> reply{response};
    if (response.ok()) reply.object = std::move(operation->result);
    co_return reply;
  }

  // A request that returns only its status; `effect` is `Status effect()`.
  template <class Effect>
  Task<Response> command(Call call, Effect effect) {
    auto without_result = [effect = std::move(effect)](bool& /*result*/) { return effect(); };
    return exchange(call, bind<bool>(std::move(without_result)));
  }

  template <class T>
  Task<Reply<T>> get(const Store<T>& store, decltype(T::id) id, GroupId group, Time deadline = kNever) {
    return request<T>({T::kResource, Method::kGet, group, {}, deadline}, [&store, id](T& result) {
      const T* stored = store.find(id);
      if (stored != nullptr) result = *stored;
      return stored != nullptr ? Status::kOk : Status::kNotFound;
    });
  }

  // Writes the spec, if the object still has the version that was read.
  template <class T>
  Task<Reply<T>> update(Store<T>& store, const T& object, const Origin& origin, Time deadline = kNever) {
    Call call{T::kResource, Method::kUpdate, group_of(object), {}, deadline};
    if constexpr (T::kResource == Resource::kMachineDeployments) {
      if (const T* stored = store.find(object.id))
        call.move = target_move(stored->spec.replicas, object.spec.replicas);
    }
    return put(call, store, object, &T::spec, origin);
  }

  template <class T>
  Task<Reply<T>> update_status(Store<T>& store, const T& object, const Origin& origin) {
    return put({T::kResource, Method::kUpdateStatus, group_of(object)}, store, object, &T::status, origin);
  }

 private:
  template <class Result, class Effect>
  struct Bound : Operation {
    explicit Bound(Effect bound) : effect(std::move(bound)) {}
    Status apply() override { return effect(result); }

    Effect effect;
    Result result{};
  };

  template <class Result, class Effect>
  static std::shared_ptr<Bound<Result, Effect>> bind(Effect effect) {
    return std::allocate_shared<Bound<Result, Effect>>(RecyclingAllocator<Operation>(), std::move(effect));
  }

  template <class T, class Part>
  Task<Reply<T>> put(Call call, Store<T>& store, const T& object, Part T::* part, const Origin& origin) {
    return request<T>(call, [&store, id = object.id, version = object.version, wanted = object.*part, part,
                             origin](T& result) {
      const T* stored = store.find(id);
      if (stored == nullptr) return Status::kNotFound;
      if (stored->version != version) return Status::kConflict;
      // A write that changes nothing makes no new version, and no event.
      if (stored->*part != wanted) store.change(id, origin, [&](T& changed) { changed.*part = wanted; });
      result = *stored;
      return Status::kOk;
    });
  }

  Task<Response> exchange(Call call, std::shared_ptr<Operation> operation);
  Response conclude(record::Request attempt, const Call& call, const RequestOutcome& outcome,
                    const Operation* operation);

  Program& program_;
  TokenBucket bucket_;
  Duration timeout_;
  Random latency_;
};

}  // namespace scalerace::api
