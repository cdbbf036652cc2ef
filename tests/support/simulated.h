#pragma once

#include <string>
#include <vector>

#include "running/simulation.h"

namespace scalerace::testing {

// One run of a scenario given as text, with all of its records.
class Simulated : Observer {
 public:
  explicit Simulated(const std::string& yaml, const std::string& policy = "stock", uint64_t seed = 1,
                     bool skip_nothing = false);

  const RunResult& result() const { return result_; }
  double metric(Metric which) const { return *result_.judgement.metrics[which]; }
  const StepSeries& series(const std::string& name) const;
  std::vector<int64_t> values(const std::string& name) const;
  int64_t at(const std::string& name, Time time) const { return value_at(series(name), time); }
  int64_t last(const std::string& name) const { return series(name).back().value; }

  // The records of one kind that `wanted` accepts.
  template <class T>
  std::vector<Record> all(auto wanted) const {
    std::vector<Record> found;
    for (const Record& record : records_) {
      if (record.as<T>() != nullptr && wanted(*record.as<T>())) found.push_back(record);
    }
    return found;
  }
  template <class T>
  std::vector<Record> all() const {
    return all<T>([](const T& /*any*/) { return true; });
  }

 private:
  void on_record(const Record& record) override { records_.push_back(record); }

  std::vector<Record> records_;
  RunResult result_;
};

}  // namespace scalerace::testing
