#pragma once

#include <functional>
#include <vector>

#include "models/api/environment.h"
#include "models/objects/id_map.h"

namespace scalerace::api {

template <class T>
class Watcher {
 public:
  using Key = decltype(T::id);

  virtual ~Watcher() = default;
  // `object` is null for a deletion.
  virtual void committed(Key id, const T* object) = 0;
};

// The true state of one type of object. Controllers that faults can affect reach it only through a Client
// or an Informer.
template <class T>
class Store {
 public:
  using Key = decltype(T::id);
  // Sees each change before any watcher does, and may note the trace's record of it in the object.
  // `before` is null for a creation, and `after` for a deletion.
  using Hook = std::function<void(const T* before, T* after, const Origin& origin)>;

  void set_hook(Hook hook) { hook_ = std::move(hook); }
  void watch(Watcher<T>* watcher) { watchers_.push_back(watcher); }
  void unwatch(Watcher<T>* watcher) { std::erase(watchers_, watcher); }

  const T* find(Key id) const { return objects_.find(id); }
  const T& at(Key id) const { return objects_.at(id); }
  size_t size() const { return objects_.size(); }
  void for_each(auto&& visit) const { objects_.for_each(visit); }

  const T& create(T object, const Origin& origin) {
    T& stored = objects_[object.id] = std::move(object);
    announce(stored.id, nullptr, &stored, origin);
    return stored;
  }

  const T& change(Key id, const Origin& origin, auto&& edit) {
    T& stored = objects_.at(id);
    const T before = stored;
    edit(stored);
    ++stored.version;
    announce(id, &before, &stored, origin);
    return stored;
  }

  void erase(Key id, const Origin& origin) {
    const T before = objects_.at(id);
    objects_.erase(id);
    announce(id, &before, nullptr, origin);
  }

 private:
  void announce(Key id, const T* before, T* after, const Origin& origin) {
    if (hook_) hook_(before, after, origin);
    for (Watcher<T>* watcher : watchers_) watcher->committed(id, after);
  }

  IdMap<Key, T> objects_;
  Hook hook_;
  std::vector<Watcher<T>*> watchers_;
};

}  // namespace scalerace::api
