#pragma once

#include <functional>
#include <memory>

#include "checks/check.h"
#include "checks/judgement.h"
#include "models/objects/catalog.h"
#include "models/objects/names.h"
#include "trace/trace.h"

namespace scalerace {

// Runs the checks, the metrics and the series over a trace, simulated or rebuilt from logs.
class Judge {
 public:
  // Lets the models state their terms, and add the checks that need their decisions.
  using AddChecks = std::function<void(CheckContext&, CheckList&)>;

  // The first three must outlive the judge. `with_causes` keeps the records that chains of causes need.
  Judge(const Catalog& catalog, const Names& names, const CheckSettings& settings,
        const AddChecks& add_checks, bool with_causes);
  ~Judge();
  Judge(const Judge&) = delete;
  Judge& operator=(const Judge&) = delete;

  // It must get every record of the kinds that it wants.
  Observer& observer();
  Judgement finish(Time end, const std::optional<Observed>& observed = {});

 private:
  struct Observers;
  std::unique_ptr<Observers> observers_;
};

}  // namespace scalerace
