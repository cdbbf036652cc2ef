#include "trace/record_type.h"

#include <atomic>

#include "sim/ensure.h"

namespace scalerace {

size_t next_kind() {
  static std::atomic<size_t> kinds = 0;
  const size_t kind = kinds++;
  ensure(kind < kMostKinds, "a set of kinds has a bit for each");
  return kind;
}

}  // namespace scalerace
