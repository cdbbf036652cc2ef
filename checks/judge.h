#pragma once

#include <memory>

#include "checks/judgement.h"
#include "models/objects/catalog.h"
#include "models/objects/names.h"
#include "models/objects/trace.h"

namespace scalerace {

// Runs the checks, the metrics and the series over a trace, simulated or rebuilt from logs.
class Judge {
 public:
  // The arguments must outlive the judge. `with_causes` keeps the records that chains of causes need.
  Judge(const Scenario& scenario, const Catalog& catalog, const Names& names, bool with_causes);
  ~Judge();
  Judge(const Judge&) = delete;
  Judge& operator=(const Judge&) = delete;

  // Before the first record.
  void observe(Trace& trace);
  Judgement finish(Time end);

 private:
  struct Observers;
  std::unique_ptr<Observers> observers_;
};

}  // namespace scalerace
