#pragma once

#include <array>
#include <cstdint>
#include <type_traits>
#include <vector>

#include "trace/facts.h"

namespace scalerace {

// Checks, metrics, timelines and trace files all learn of a run this way, and only this way.
class Observer {
 public:
  virtual ~Observer() = default;
  virtual Kinds kinds() const { return kAllKinds; }
  // Records come in order of id and time.
  virtual void on_record(const Record& record) = 0;
};

// Numbers the records, hashes them and hands them to the observers. It keeps none.
class Trace {
 public:
  // `now` is the clock that stamps the records. It and the observers must outlive the trace.
  explicit Trace(const Time& now) : now_(&now) {}

  void subscribe(Observer& observer) {
    const Kinds kinds = observer.kinds();
    for (size_t kind = 0; kind < observers_.size(); ++kind) {
      if (has_kind(kinds, kind)) observers_[kind].push_back(&observer);
    }
  }

  template <class T>
  RecordId emit(Actor actor, T what, Causes causes = {}) {
    const RecordId id{size_++};
    mix(now_->count());
    constexpr uint64_t kName = hash_of_name(T::kName);
    mix(kName + actor->hash);
    what.fields([this](const char*, const auto& value) { this->mix(value); });
    const std::vector<Observer*>& observers = observers_[kind_of<T>()];
    if (observers.empty()) return id;
    const Record record{id, *now_, actor, causes, std::move(what)};
    for (Observer* observer : observers) observer->on_record(record);
    return id;
  }

  int64_t size() const { return size_; }
  uint64_t digest() const { return digest_ ^ (digest_ >> 29U); }

 private:
  template <class T>
    requires std::is_integral_v<T> || std::is_enum_v<T>
  void mix(T value) {
    digest_ = ((digest_ << 23U | digest_ >> 41U) ^ static_cast<uint64_t>(value)) * 0x9e3779b97f4a7c15U;
  }
  void mix(std::string_view text) { mix(hash_of_name(text)); }
  void mix(Duration value) { mix(value.count()); }
  template <class Tag, class Number>
  void mix(Id<Tag, Number> id) {
    mix(id.value);
  }
  void mix(const std::optional<Actor>& actor) { mix(actor ? (*actor)->hash : 0); }
  template <class T>
  void mix(const std::optional<T>& value) {
    mix(value ? static_cast<int>(*value) : -1);
  }
  void mix(const std::vector<MachineId>& machines) {
    mix(machines.size());
    for (const MachineId machine : machines) mix(machine);
  }

  const Time* now_;
  int64_t size_ = 0;
  uint64_t digest_ = 1;
  std::array<std::vector<Observer*>, kMostKinds> observers_;
};

}  // namespace scalerace
