#include "input/yaml_reader.h"
#include "policies/registry.h"
#include "scenarios/format/fields/declarations.h"
#include "scenarios/format/writer.h"

namespace scalerace::fields {
namespace {

void check_policy(const Value& value, Reading&) {
  std::vector<std::string_view> known{"candidate"};
  for (const policies::BuiltIn& policy : policies::built_in()) known.push_back(policy.name);
  for (const std::string_view part : split(value.text(), '+')) {
    if (part.starts_with("exec:")) {
      throw InputError(value.where(),
                       "a scenario cannot name an `exec:` policy, since reading a file must run no program",
                       "Pass it with --policy; or write `policy: candidate`, and pass it with --candidate.");
    }
    if (std::ranges::count(known, part) > 0) continue;
    throw InputError(value.where(), fmt::format("there is no policy {}", backticked(part)),
                     suggest_name(part, known));
  }
}

Field check_field(CheckSettings& checks, CheckKind check, std::string_view help, Fields tuning = {}) {
  bool& off = checks.turned_off.at(static_cast<size_t>(check));
  Binding toggle{[&off](const Value& value, std::string_view key, Reading&) { off = !read_bool(value, key); },
                 [&off] { return Value::boolean(!off); }, [] { return sample_schema<bool>(truth); }};
  if (tuning.empty()) return {name_of(check), std::move(toggle), help};
  const Binding tuned = map_of(std::move(tuning));
  return {name_of(check),
          either("false, or a map", toggle, Value::Kind::kMap, tuned,
                 [&off, toggle, tuned] { return (off ? toggle : tuned).write(); }),
          help};
}

Fields after(Duration& slot) {
  return {{"after", duration_within(slot, 1s, kLongestDuration), "For how long."}};
}

template <bool kTakesDurations>
Binding comparison(Comparison& slot) {
  return {[&slot](const Value& value, std::string_view key, Reading&) {
            slot = parse_comparison(read_text(value, key), value.where(),
                                    kTakesDurations ? std::optional<Duration>(1s) : std::nullopt);
          },
          [&slot] {
            return Value::string(slot.relation == Relation::kEqual ? fmt::format("{}", slot.value)
                                                                   : to_string(slot));
          },
          [] { return schema_of("comparison", {"string", "number"}); }};
}

Binding counts(std::vector<int64_t>& slot) {
  return list(slot, [](int64_t& count) -> Binding {
    return {[&count](const Value& value, std::string_view key, Reading&) { count = read_int(value, key); },
            [&count] { return Value::integer(count); },
            [] { return schema_of("whole number", {"integer"}); }};
  });
}

Binding metric_comparisons(std::vector<std::pair<MetricKey, Comparison>>& slot) {
  using Named = std::vector<std::pair<std::string, Comparison>>;
  const auto unpack = [&slot] {
    Named named;
    for (const auto& [key, wanted] : slot) named.emplace_back(key.name(), wanted);
    return named;
  };
  const auto pack = [&slot](Named& named, const Value& value, Reading&) {
    for (const auto& [name, in_seconds] : named) {
      const Value& wanted = value[name];
      const MetricKey key = parse_metric(name, wanted.where());
      slot.emplace_back(key, parse_comparison(wanted.text(), wanted.where(), unit_of(key.metric)));
    }
  };
  return staged<Named>([](Named& named) { return entries(named, comparison<true>, limits::kNamedSeries); },
                       unpack, pack);
}

Binding expectation(Expectation& e) {
  return map_of({
      {"violations", list(e.violations, choice<CheckKind>), "Each must occur. Any other fails the case."},
      {"allow", list(e.allow, choice<CheckKind>), "These may occur too."},
      {"share", number(e.share, 0, 1),
       "For a race: the fraction of the seeds that must show `violations`, `values` and `final`."},
      {"always", entries(e.always, comparison<false>, limits::kNamedSeries),
       "By series: what holds throughout, such as `\">= 3\"`."},
      {"values", entries(e.values, counts, limits::kNamedSeries),
       "By series: values that it takes in this order, maybe with others between."},
      {"final", entries(e.final, comparison<false>, limits::kNamedSeries),
       "By series: what holds at the end."},
      {"metrics", metric_comparisons(e.metrics), "By metric: what holds of it, such as `\"< 2m\"`."},
  });
}

Binding overrides(std::vector<Override>& all) {
  return {[&all](const Value& value, std::string_view key, Reading&) {
            for (const auto& [path, given] : read_map(value, key))
              all.push_back({path, to_inline_yaml(given), given.where()});
          },
          [&all] {
            Value written = Value::map();
            for (const Override& one : all) written.set(one.path, parse_yaml(one.value, one.where.file));
            return written;
          },
          [] { return map_schema(Value::map()); }};
}

Binding observed_series(std::vector<NamedSeries>& all) {
  const auto bind = [](StepSeries& steps) { return series(steps, SeriesUse::kCount); };
  return then(entries<std::vector<NamedSeries>, StepSeries>(all, bind, limits::kNamedSeries),
              [&all](const Value& value, Reading&) {
                if (all.empty())
                  refuse_value(value, "series", "a series to compare with", "Give at least one.");
              });
}

}  // namespace

Binding policy_name(std::string& slot) { return then(text(slot), check_policy); }

Binding check_settings(CheckSettings& c) {
  using enum CheckKind;
  return map_of({
      check_field(c, kDoubleScaleDown, "The autoscaler lowers a target more than once for one machine."),
      check_field(c, kWrongNodeRemoved, "Its write removes a registered node that it did not choose."),
      check_field(c, kOverprovisioning, "It scales up for pods that an earlier, healthy scale-up covers."),
      check_field(c, kCooldownIgnored,
                  "A scale-down starts within the after-delete delay of an earlier loop's."),
      check_field(c, kAutoscalerStuck, "Its loops run, but none reaches the scale-up step.",
                  after(c.stuck_after)),
      check_field(c, kBelowMinSize, "It lowers a target to below the group's minimum."),
      check_field(c, kBelowMinReplicas, "The HPA writes a count below `minReplicas`."),
      check_field(c, kFlapping, "A scaler keeps reversing while demand is unchanged.",
                  {{"reversals", integer(c.flapping_reversals, 1), "How many times."}}),
      check_field(c, kStrandedNode, "A node stays cordoned or tainted with nothing removing it.",
                  after(c.stranded_after)),
      check_field(c, kPendingTooLong, "A pod waits while a group that it fits has room.",
                  after(c.pending_after)),
      check_field(c, kIdleNode, "An empty node stays longer than all scale-down delays.",
                  after(c.idle_after)),
  });
}

Binding test_case(Case& slot) {
  return then(map_of({
                  {"name", text_unless_empty(slot.name), "What reports call the case.", false, "its number"},
                  {"policy", optional(slot.policy, policy_name),
                   "Its own policy, which `--policy` does not override."},
                  {"set", overrides(slot.set), "Values by PATH, as `--set` takes them."},
                  {"seeds", optional_integer(slot.seeds, 1, limits::kSeeds), "Runs seeds 1 to this.", false,
                   "the scenario's seed alone"},
                  {"expect", expectation(slot.expect), "What must happen."},
              }),
              [&slot](const Value& value, Reading&) { slot.where = value.where(); });
}

Binding observed(Observed& slot) {
  return map_of({
      {"tolerance", duration(slot.tolerance), "The greatest distance at which a run matches the recording."},
      {"seeds", integer(slot.seeds, 1, limits::kSeeds), "How many seeds `test` runs."},
      {"share", number(slot.share, 0, 1), "The fraction of them that must be within the tolerance."},
      {"until", optional(slot.until, duration),
       "When the observation ended. The rest of a run is not compared.", false, "the end of the run"},
      {"series", observed_series(slot.series), "A series for each name, such as `nodeGroups.z3.target`.",
       kRequired},
  });
}

}  // namespace scalerace::fields
