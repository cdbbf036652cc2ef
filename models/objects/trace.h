#pragma once

#include <array>
#include <cstdint>
#include <type_traits>
#include <variant>
#include <vector>

#include "models/objects/records.h"

namespace scalerace {

using Payload =
    std::variant<record::EventBegan, record::EventEnded, record::LoadChanged, record::Request,
                 record::KeyQueued, record::TargetChanged, record::MachineSetResized, record::MachineSetActed,
                 record::MachineSetFrozen, record::RolloutEnded, record::MachineChanged,
                 record::MachineDeleting, record::NodeChanged, record::PodChanged, record::ReplicasChanged,
                 record::LoopStarted, record::LoopEnded, record::PendingSeen, record::GroupSeen,
                 record::PendingJudged, record::ScaleUpPlanned, record::OrderChanged, record::NodeJudged,
                 record::ScaleDownHeld, record::ScaleDownStarted, record::ScaleDownEnded,
                 record::RemovalRequested, record::RemovalEnded, record::HpaSynced>;

// The earlier records that the actor acted on. Unused places are not valid.
using Causes = std::array<RecordId, 3>;

struct Record {
  RecordId id;
  Time at{};
  Actor actor{};
  Causes causes{};
  Payload what;

  template <class T>
  const T* as() const {
    return std::get_if<T>(&what);
  }
};

// A set of kinds of record, a bit for each of Payload's alternatives.
using Kinds = uint64_t;
constexpr Kinds kAllKinds = ~Kinds{0};

template <class T, size_t Index = 0>
constexpr size_t kind_index() {
  if constexpr (std::is_same_v<T, std::variant_alternative_t<Index, Payload>>) {
    return Index;
  } else {
    return kind_index<T, Index + 1>();
  }
}

template <class... T>
constexpr Kinds kinds_of() {
  return ((Kinds{1} << kind_index<T>()) | ...);
}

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
    for (size_t kind = 0; kind < observers_.size(); ++kind) {
      if (((observer.kinds() >> kind) & 1U) != 0) observers_[kind].push_back(&observer);
    }
  }

  template <class T>
  RecordId emit(Actor actor, T what, Causes causes = {}) {
    const RecordId id{size_++};
    mix(now_->count());
    mix(kind_index<T>() * kEnumSize<Actor> + static_cast<size_t>(actor));
    what.fields([this](const char*, const auto& value) { this->mix(value); });
    const std::vector<Observer*>& observers = observers_[kind_index<T>()];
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
  void mix(Duration value) { mix(value.count()); }
  template <class Tag, class Number>
  void mix(Id<Tag, Number> id) {
    mix(id.value);
  }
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
  std::array<std::vector<Observer*>, std::variant_size_v<Payload>> observers_;
};

}  // namespace scalerace
