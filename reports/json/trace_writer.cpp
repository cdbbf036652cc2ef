#include "reports/json/trace_writer.h"

#include <nlohmann/json.hpp>

#include "reports/json/json.h"
#include "trace/narration.h"

namespace scalerace::reports {
namespace {

constexpr int kTraceVersion = 1;

// A record's field as JSON: names for ids, seconds for times, null for what is not there.
struct FieldToJson {
  const Names& names;
  GroupId group;
  WorkloadId workload;

  Json operator()(std::monostate) const { return nullptr; }
  Json operator()(std::integral auto number) const { return number; }
  Json operator()(std::string_view name) const { return name; }
  Json operator()(Duration time) const { return json_seconds(time); }

  template <class Tag, class Number>
  Json operator()(Id<Tag, Number> id) const {
    return id.valid() ? name(id) : Json();
  }
  Json operator()(std::span<const MachineId> machines) const { return json_list(machines, *this); }

  Json name(GroupId id) const { return names.of(id); }
  Json name(WorkloadId id) const { return names.of(id); }
  Json name(MachineId id) const { return names.of(group, id); }
  Json name(PodId id) const { return names.of(workload, id); }
  static Json name(MachineSetId id) { return id.value; }
  static Json name(RecordId id) { return id.value; }
};

}  // namespace

TraceWriter::TraceWriter(std::ostream& out, const Names& names, const ScenarioSummary& scenario,
                         const std::string& policy, uint64_t seed)
    : out_(&out), names_(&names) {
  out << to_line({{"version", kTraceVersion},
                  {"record", "header"},
                  {"scenario", scenario.name},
                  {"policy", policy},
                  {"seed", seed},
                  {"duration", json_seconds(scenario.duration)},
                  {"start", json_start(scenario.start)}})
      << '\n';
}

void TraceWriter::on_record(const Record& record) {
  if (out_->fail()) return;
  const FieldToJson to_json{*names_, group_of(record), workload_of(record)};
  Json line = Json::object();
  line["id"] = record.id.value;
  line["at"] = json_seconds(record.at);
  line["actor"] = name_of(record.actor);
  line["record"] = record.what.type().name;
  record.what.type().fields(record.what.data(), [&](const char* name, const FieldValue& value) {
    line[name] = std::visit(to_json, value);
  });
  line["causes"] = Json::array();
  for (const RecordId cause : record.causes) {
    if (cause.valid()) line["causes"].push_back(cause.value);
  }
  line["message"] = narrate(record, *names_);
  *out_ << to_line(line) << '\n';
}

}  // namespace scalerace::reports
