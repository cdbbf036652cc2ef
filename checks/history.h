#pragma once

#include <algorithm>
#include <boost/circular_buffer.hpp>

#include "trace/trace.h"

namespace scalerace {

// The latest records that a chain of causes could need.
class History : public Observer {
 public:
  void on_record(const Record& record) override;

  const Record* find(RecordId id) const {
    const auto found = std::ranges::lower_bound(records_, id, {}, &Record::id);
    return found != records_.end() && found->id == id ? &*found : nullptr;
  }

  // The latest record after `after` and before `before` that `wanted` accepts; null if there is none.
  const Record* latest(RecordId after, RecordId before, auto wanted) const {
    auto next = std::ranges::lower_bound(records_, before, {}, &Record::id);
    while (next != records_.begin() && (--next)->id > after) {
      if (wanted(*next)) return &*next;
    }
    return nullptr;
  }

  // The last record before a time; not valid if there is none.
  RecordId last_before(Time time) const {
    const auto next = std::ranges::lower_bound(records_, time, {}, &Record::at);
    return next == records_.begin() ? RecordId{} : std::prev(next)->id;
  }

 private:
  boost::circular_buffer<Record> records_;
};

}  // namespace scalerace
