#pragma once

#include <cstdint>
#include <ostream>
#include <string>

#include "models/objects/names.h"
#include "running/subject.h"
#include "trace/trace.h"

namespace scalerace::reports {

// Writes a run as JSON Lines: a header, then each record as it happens.
class TraceWriter : public Observer {
 public:
  // The stream and the names must outlive the writer.
  TraceWriter(std::ostream& out, const Names& names, const ScenarioSummary& scenario,
              const std::string& policy, uint64_t seed);

  void on_record(const Record& record) override;

 private:
  std::ostream* out_;
  const Names* names_;
};

}  // namespace scalerace::reports
