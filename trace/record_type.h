#pragma once

#include <array>
#include <atomic>
#include <cstddef>
#include <functional>
#include <new>
#include <optional>
#include <span>
#include <string>
#include <type_traits>
#include <variant>
#include <vector>

#include "models/objects/actor.h"
#include "models/objects/ids.h"
#include "sim/ensure.h"
#include "sim/enum_names.h"
#include "sim/time.h"
#include "trace/traits.h"

// A record holds one small struct: a fact (facts.h), or a decision that a model declares in its own folder.
// Such a struct has `kName` and `fields`, which give its form in a trace file and in the digest. Beside it
// stand
//   std::string describe(const T&, const Narration&);   its sentence
//   Weight weigh(const T&, const Record&);
// and, where the default does not suit,
//   bool same_step(const T&, const T&);                 whether one sentence tells both; by default never
//   ChainUse chain_use(const T&, const Record&);        by default a step, unless it is noise
//   Traits traits(const T&);                            for pages, `explain` and `diff`; by default none
// `static constexpr bool kRoutine = true` marks one that only repeats, or tells what a controller saw.
namespace scalerace {

class Narration;
struct Record;

// How much a record matters to a short timeline.
enum class Weight : uint8_t { kNoise, kDetail, kKeyStep };

constexpr Weight key_step_if(bool matters) { return matters ? Weight::kKeyStep : Weight::kDetail; }
constexpr Weight detail_if(bool matters) { return matters ? Weight::kDetail : Weight::kNoise; }

// What a record can be in a chain of causes. A link only carries a cause on to its effect.
enum class ChainUse : uint8_t { kNone, kLink, kStep };

// What a record is about. An id is not valid where it has none.
struct Topic {
  GroupId group;
  WorkloadId workload;
  std::span<const MachineId> machines;  // points into the record
  int variety = 0;                      // what tells two records of one kind apart
  Time timer = kNever;                  // when the wait that it tells of ends
};

using FieldValue =
    std::variant<std::monostate, bool, int64_t, std::string_view, Duration, GroupId, WorkloadId, MachineId,
                 PodId, MachineSetId, RecordId, std::span<const MachineId>>;
using FieldVisitor = std::function<void(const char* name, const FieldValue& value)>;

// All that can be done with a record without knowing its struct.
struct RecordType {
  std::string_view name;
  bool routine;
  void (*copy)(const void* from, void* to);  // both are null for plain bytes
  void (*destroy)(void* what);
  Topic (*topic)(const void* what);
  void (*fields)(const void* what, const FieldVisitor& visit);
  std::string (*describe)(const void* what, const Narration& narration);
  Weight (*weigh)(const void* what, const Record& record);
  ChainUse (*chain_use)(const void* what, const Record& record);
  bool (*same_step)(const void* one, const void* other);
  Traits (*traits)(const void* what);
};

template <class T>
concept RecordStruct = requires { T::kName; };

// A set of kinds of record. Their numbers are handed out on first use, so no result may depend on them.
using Kinds = uint64_t;
constexpr Kinds kAllKinds = ~Kinds{0};
constexpr size_t kMostKinds = 64;

inline size_t next_kind() {
  static std::atomic<size_t> kinds = 0;
  const size_t kind = kinds++;
  ensure(kind < kMostKinds, "a set of kinds has a bit for each");
  return kind;
}

template <RecordStruct T>
size_t kind_of() {
  static const size_t kind = next_kind();
  return kind;
}

template <class... T>
Kinds kinds_of() {
  return ((Kinds{1} << kind_of<T>()) | ...);
}

constexpr bool has_kind(Kinds kinds, size_t kind) { return ((kinds >> kind) & 1U) != 0; }

namespace erased {

template <class T>
concept Routine = T::kRoutine;

template <class T>
FieldValue field_value(const T& value) {
  if constexpr (requires { name_of(value); }) {
    return name_of(value);
  } else if constexpr (requires { value.has_value(); }) {
    return value ? field_value(*value) : FieldValue();
  } else if constexpr (std::is_same_v<T, int>) {
    return int64_t{value};
  } else {
    return value;
  }
}

template <class T>
int variety_of(const T& what) {
  if constexpr (requires { what.change; }) return static_cast<int>(what.change);
  if constexpr (requires { what.reason; }) return static_cast<int>(what.reason);
  if constexpr (requires { what.outcome; }) return static_cast<int>(what.outcome);
  if constexpr (requires { what.method; })
    return static_cast<int>(what.resource) << 8 | static_cast<int>(what.method);
  if constexpr (requires { what.to < what.from; }) return what.to < what.from ? 1 : 0;
  return 0;
}

template <class T>
struct Operations {
  static const T& of(const void* what) { return *static_cast<const T*>(what); }

  static void copy(const void* from, void* to) { new (to) T(of(from)); }
  static void destroy(void* what) { static_cast<T*>(what)->~T(); }
  static Topic topic(const void* data) {
    const T& what = of(data);
    Topic topic{.variety = variety_of(what)};
    if constexpr (requires { what.group; }) topic.group = what.group;
    if constexpr (requires { what.workload; }) topic.workload = what.workload;
    if constexpr (requires { what.machines; }) topic.machines = what.machines;
    if constexpr (requires { what.machine; })
      topic.machines = {&what.machine, what.machine.valid() ? 1U : 0U};
    if constexpr (requires { what.until; }) topic.timer = what.until;
    if constexpr (requires { what.backoff_until; }) topic.timer = what.backoff_until;
    return topic;
  }
  static void fields(const void* what, const FieldVisitor& visit) {
    of(what).fields([&](const char* name, const auto& value) { visit(name, field_value(value)); });
  }
  static std::string sentence(const void* what, const Narration& narration) {
    return describe(of(what), narration);
  }
  static Weight weight(const void* what, const Record& record) { return weigh(of(what), record); }
  static ChainUse use(const void* what, const Record& record) {
    if constexpr (requires { chain_use(of(what), record); }) return chain_use(of(what), record);
    return weigh(of(what), record) == Weight::kNoise ? ChainUse::kLink : ChainUse::kStep;
  }
  static bool same([[maybe_unused]] const void* one, [[maybe_unused]] const void* other) {
    if constexpr (requires { same_step(of(one), of(other)); }) return same_step(of(one), of(other));
    return false;
  }
  static Traits its_traits([[maybe_unused]] const void* what) {
    if constexpr (requires { traits(of(what)); }) return traits(of(what));
    return {};
  }
};

}  // namespace erased

template <RecordStruct T, class Do = erased::Operations<T>, bool kPlain = std::is_trivially_copyable_v<T>>
inline constexpr RecordType kRecordType{T::kName,
                                        erased::Routine<T>,
                                        kPlain ? nullptr : Do::copy,
                                        kPlain ? nullptr : Do::destroy,
                                        Do::topic,
                                        Do::fields,
                                        Do::sentence,
                                        Do::weight,
                                        Do::use,
                                        Do::same,
                                        Do::its_traits};

}  // namespace scalerace
