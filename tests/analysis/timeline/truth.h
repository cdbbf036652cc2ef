#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "tests/analysis/timeline/incident.h"

namespace scalerace::testing {

inline const std::filesystem::path kOwnLogs = "tests/analysis/timeline/logs";

std::string text_of(const std::filesystem::path& log);  // unpacked
// The files of a folder that are logs.
std::vector<std::string> logs_in(const std::filesystem::path& folder);

// What really happened in a run of the real controllers whose logs are in a folder. It comes from every
// change of an object (`observed.jsonl` and `t0` in the folder, gzipped or not), or else from the series in
// the scenario that `scalerace record` wrote beside the folder.
class Truth {
 public:
  static bool exists_for(const std::filesystem::path& folder);
  explicit Truth(const std::filesystem::path& folder);

  // Each entry and each cause that is marked `seen` but did not happen, or not at that time.
  std::vector<std::string> contradictions(const Incident& incident) const;
  // Each group whose target the logs do not give to within 15 s.
  std::vector<std::string> wrong_targets(const Incident& incident) const;
  int claims_checked() const { return claims_checked_; }

 private:
  struct Change {
    Time at{};
    std::string kind;
    std::string name;
    std::string field;
    std::string to;  // as JSON
    std::string by;
  };

  void read_changes(const std::filesystem::path& folder);
  void read_series(const std::filesystem::path& scenario);
  std::optional<bool> objects_show(const Record& record, Time at, const Names& names) const;
  bool bears_out(const Record& record, Time at, const Names& names) const;
  bool has_write(const Record& record, Time at, const Names& names) const;
  bool has_change(std::string_view kind, std::string_view name, std::string_view field, std::string_view to,
                  Time from, Time until) const;
  bool has_machine_change(const std::string& name, MachineChange change, Time at) const;

  ClockTime zero_{};
  Time end_{};
  std::vector<Change> changes_;
  std::map<std::string, StepSeries> series_;
  mutable int claims_checked_ = 0;
};

}  // namespace scalerace::testing
