#pragma once

#include <algorithm>
#include <deque>
#include <functional>
#include <optional>

#include "models/api/program.h"
#include "models/api/store.h"

namespace scalerace::api {

// A process's cache of one type of object. Changes arrive late, and in order.
template <class T>
class Informer : Watcher<T> {
 public:
  using Key = decltype(T::id);
  // Runs after the cache has changed. `before` is null for a new object, and `after` for one that is gone.
  using Handler = std::function<void(const T* before, const T* after)>;

  Informer(Program& program, Store<T>& store)
      : program_(program), store_(store), lag_(program.random.stream("watch").stream(name_of(T::kResource))) {
    store_.for_each([this](const T& object) { cache_[object.id] = object; });
    store_.watch(this);
  }
  ~Informer() override { store_.unwatch(this); }
  Informer(const Informer&) = delete;
  Informer& operator=(const Informer&) = delete;

  void on_change(Handler handler) { handlers_.push_back(std::move(handler)); }

  const T* find(Key id) const { return cache_.find(id); }
  const T& at(Key id) const { return cache_.at(id); }
  void for_each(auto&& visit) const { cache_.for_each(visit); }

 private:
  struct Change {
    Time arrives;
    Key id;
    std::optional<T> object;
  };

  Duration draw_lag() { return lag_.draw(program_.server.settings().watch_lag); }

  void committed(Key id, const T* object) override {
    const Time arrives = program_.now() + draw_lag();
    on_the_way_.push_back({arrives, id, object != nullptr ? std::optional<T>(*object) : std::nullopt});
    if (!awaiting_) await(arrives);
  }

  void await(Time time) {
    awaiting_ = true;
    program_.process.at(time, [this, time] { deliver(time); });
  }

  void deliver(Time planned) {
    const Time now = program_.now();
    // Late means that the process hung. Its overdue timers then run before it reads the backlog.
    const Time stalled_until = program_.server.stalled_until(program_.actor, T::kResource);
    if (now > planned || stalled_until > now) return await(std::max(now, stalled_until) + draw_lag());
    while (!on_the_way_.empty() && on_the_way_.front().arrives <= now) {
      apply(on_the_way_.front());
      on_the_way_.pop_front();
    }
    awaiting_ = false;
    if (!on_the_way_.empty()) await(on_the_way_.front().arrives);
  }

  void apply(Change& change) {
    std::optional<T> before;
    if (T* cached = cache_.find(change.id)) before = std::move(*cached);
    const T* after = nullptr;
    if (change.object) {
      after = &(cache_[change.id] = std::move(*change.object));
    } else {
      cache_.erase(change.id);
    }
    for (const Handler& handler : handlers_) handler(before ? &*before : nullptr, after);
  }

  Program& program_;
  Store<T>& store_;
  Random lag_;
  IdMap<Key, T> cache_;
  std::deque<Change> on_the_way_;
  bool awaiting_ = false;
  std::vector<Handler> handlers_;
};

}  // namespace scalerace::api
