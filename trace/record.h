#pragma once

#include <cstring>
#include <utility>

#include "trace/record_type.h"

namespace scalerace {

// One struct of any kind, held in place.
class Payload {
 public:
  Payload() = default;
  template <RecordStruct T>
  Payload(T what) : type_(&kRecordType<T>), kind_(kind_of<T>()) {
    static_assert(sizeof(T) <= sizeof(bytes_), "a record must stay small");
    new (bytes_.data()) T(std::move(what));
  }
  Payload(const Payload& other) { copy(other); }
  Payload& operator=(const Payload& other) {
    if (this == &other) return *this;
    destroy();
    copy(other);
    return *this;
  }
  ~Payload() { destroy(); }

  const RecordType& type() const { return *type_; }
  size_t kind() const { return kind_; }
  const void* data() const { return bytes_.data(); }

  template <class T>
  const T* as() const {
    return type_ == &kRecordType<T> ? std::launder(reinterpret_cast<const T*>(bytes_.data())) : nullptr;
  }
  template <class T>
  T* as() {
    return const_cast<T*>(std::as_const(*this).as<T>());
  }

 private:
  void copy(const Payload& other) {
    type_ = other.type_;
    kind_ = other.kind_;
    if (type_ != nullptr && type_->copy != nullptr) return type_->copy(other.data(), bytes_.data());
    std::memcpy(bytes_.data(), other.data(), sizeof(bytes_));
  }
  void destroy() {
    if (type_ != nullptr && type_->destroy != nullptr) type_->destroy(bytes_.data());
  }

  const RecordType* type_ =
      nullptr;  // null in a step that was read from a shard, which has only its sentence
  size_t kind_ = 0;
  alignas(int64_t) std::array<std::byte, 56> bytes_;
};

// Calls `visit` if the payload is one of these structs.
template <class... T>
void visit_as(auto& payload, auto&& visit) {
  (void)((payload.template as<T>() != nullptr && (visit(*payload.template as<T>()), true)) || ...);
}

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
    return what.as<T>();
  }
  template <class... T>
  bool is() const {
    return ((as<T>() != nullptr) || ...);
  }
};

inline Topic topic_of(const Record& record) { return record.what.type().topic(record.what.data()); }
inline GroupId group_of(const Record& record) { return topic_of(record).group; }
inline WorkloadId workload_of(const Record& record) { return topic_of(record).workload; }
inline std::span<const MachineId> machines_of(const Record& record) { return topic_of(record).machines; }
inline Weight weight_of(const Record& record) { return record.what.type().weigh(record.what.data(), record); }
inline Traits traits_of(const Record& record) { return record.what.type().traits(record.what.data()); }
inline ChainUse chain_use_of(const Record& record) {
  return record.what.type().chain_use(record.what.data(), record);
}

// Whether two records differ only in the machine or pod that they are about, so that one step tells both.
inline bool alike(const Record& one, const Record& other) {
  return one.actor == other.actor && &one.what.type() == &other.what.type() &&
         one.what.type().same_step(one.what.data(), other.what.data());
}

}  // namespace scalerace
