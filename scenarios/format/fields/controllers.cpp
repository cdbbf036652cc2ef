#include <fmt/core.h>

#include <algorithm>

#include "input/fields/flags.h"
#include "input/fields/simple_bindings.h"
#include "scenarios/format/fields/declarations.h"

namespace scalerace::fields {
namespace {

// Patch releases of each program in which a modelled behaviour or flag changed, or that were recorded. A
// version without a patch means the newest of these in its minor release. A test holds this to the models.
constexpr std::array kAutoscalerPatches{
    Version{1, 0, 1},  Version{1, 2, 2},  Version{1, 12, 8}, Version{1, 13, 7},         Version{1, 14, 5},
    Version{1, 15, 3}, Version{1, 16, 7}, Version{1, 17, 4}, Version{1, 18, 3},         Version{1, 19, 2},
    Version{1, 20, 1}, Version{1, 24, 1}, Version{1, 28, 6}, Version{1, 29, 4},         Version{1, 30, 7},
    Version{1, 32, 6}, Version{1, 33, 4}, Version{1, 34, 3}, autoscaler::kNewestVersion};
constexpr std::array kMcmPatches{Version{0, 55, 1}, Version{0, 56, 1}, Version{0, 57, 1},
                                 Version{0, 60, 2}, Version{0, 61, 3}, mcm::kNewestVersion};
constexpr std::array kHpaPatches{Version{1, 7, 2}, hpa::kNewestVersion};

Version read_version(const Value& value, Version oldest, std::span<const Version> patches) {
  constexpr int kNoPatch = -1;
  // As in `v1.30.4-eks-a737599`.
  const std::string_view number = std::string_view(value.text()).substr(0, value.text().find_first_of("-+"));
  std::optional<Version> version = parse_version(number, kNoPatch);
  if (!version) {
    refuse_value(value, "version", "a release number",
                 fmt::format("Write it as `{}`.", to_string(patches.back())));
  }
  if (version->patch == kNoPatch) {
    version->patch = 0;
    for (const Version known : patches) {
      if (known.major == version->major && known.minor == version->minor) version = known;
    }
  }
  if (*version < oldest) {
    refuse_value(value, "version", "a release that is modelled",
                 fmt::format("Give {} or later.", to_string(oldest)));
  }
  return *version;
}

Field version_field(Version& slot, Version oldest, std::span<const Version> patches) {
  return {
      "version",
      {[&slot, oldest, patches](const Value& value, std::string_view, Reading&) {
         slot = read_version(value, oldest, patches);
       },
       [&slot] { return Value::string(to_string(slot)); },
       [] { return schema_of("version", {"string", "number"}); }},
      "The release, which selects behaviour and flag defaults. Without a patch number, the newest patch that "
      "the model tells apart."};
}

Field flags_field(std::string_view key, Binding binding, std::string_view help,
                  std::function<void()> preset) {
  return {.name = key, .binding = std::move(binding), .help = help, .preset = std::move(preset)};
}

Binding autoscaler_flags(autoscaler::Flags& values, const Version& version) {
  return flags({"autoscaler.flags", {{"the autoscaler", &version, declare(values)}}, real_autoscaler_flags});
}

// Without a node group the autoscaler does not run, and its flags would be refused.
Binding autoscaler_flags_in_use(Scenario& s, const std::vector<GroupEntry>& groups) {
  Binding binding = autoscaler_flags(s.autoscaler.flags, s.autoscaler.version);
  binding.write = [write = binding.write, &s, &groups] {
    if (!groups.empty()) return write();
    autoscaler::Flags defaults = autoscaler::default_flags(s.autoscaler.version, s.defaults);
    return changed_flags(write(), autoscaler_flags(defaults, s.autoscaler.version).write());
  };
  return binding;
}

void append_names(std::vector<std::string_view>& names, const SettingList& settings) {
  for (const Setting& setting : settings) names.push_back(setting.name);
}

// Each of MCM's two programs has flags that only the other's model declares.
std::vector<std::string_view> all_mcm_flags() {
  std::vector<std::string_view> names = real_mcm_flags();
  mcm::Settings settings;
  append_names(names, declare(settings.flags));
  append_names(names, declare(settings.machine_controller_flags));
  return names;
}

std::vector<std::string_view> all_node_flags() {
  std::vector<std::string_view> names = all_mcm_flags();
  for (const std::string_view flag : real_autoscaler_flags()) names.push_back(flag);
  autoscaler::Flags values;
  append_names(names, declare(values));
  return names;
}

Binding flags_of_group(autoscaler::GroupFlags& of_autoscaler, mcm::GroupFlags& of_mcm, const Scenario& s) {
  return flags({"flags",
                {{"the autoscaler", &s.autoscaler.version, declare(of_autoscaler)},
                 {"MCM", &s.mcm.version, declare(of_mcm)}},
                all_node_flags,
                "the flag is not modelled for one group alone"});
}

}  // namespace

Binding autoscaler_section(Scenario& scenario, const std::vector<GroupEntry>& groups) {
  autoscaler::Settings& ca = scenario.autoscaler;
  return record({
      version_field(ca.version, autoscaler::kOldestVersion, kAutoscalerPatches),
      flags_field("flags", autoscaler_flags_in_use(scenario, groups),
                  "The autoscaler's flags, by their real names.",
                  [&] { ca.flags = autoscaler::default_flags(ca.version, scenario.defaults); }),
      {"removal", choice(ca.removal), "Gardener's provider before its fix, or after.", false, "by `version`",
       [&] {
         ca.removal = autoscaler::release_of(ca.version).ledger ? autoscaler::Removal::kLedger
                                                                : autoscaler::Removal::kMarks;
       }},
      {"firstLoop", optional(ca.first_loop, duration),
       "When the first loop runs. The process started one scan interval earlier.", false, "from the seed"},
  });
}

Binding mcm_section(Scenario& scenario) {
  mcm::Settings& m = scenario.mcm;
  return record({
      version_field(m.version, mcm::kOldestVersion, kMcmPatches),
      flags_field("flags", flags({"mcm.flags", {{"MCM", &m.version, declare(m.flags)}}, all_mcm_flags}),
                  "The manager's flags, by their real names.",
                  [&] { m.flags = mcm::default_manager_flags(m.version, scenario.defaults); }),
      flags_field("machineControllerFlags",
                  flags({"mcm.machineControllerFlags",
                         {{"MCM", &m.version, declare(m.machine_controller_flags)}},
                         all_mcm_flags}),
                  "The machine controller's flags, by their real names.",
                  [&] {
                    m.machine_controller_flags =
                        mcm::default_machine_controller_flags(m.version, scenario.defaults);
                  }),
  });
}

Binding hpa_section(Scenario& scenario) {
  hpa::Settings& h = scenario.hpa;
  return record({
      version_field(h.version, hpa::kOldestVersion, kHpaPatches),
      flags_field(
          "flags",
          flags({"hpa.flags", {{"Kubernetes", &h.version, declare(h.flags)}}, real_controller_manager_flags}),
          "The flags of kube-controller-manager, by their real names.",
          [&] { h.flags = hpa::default_flags(h.version, scenario.defaults); }),
      {"firstSync", optional(h.first_sync, duration), "When each HPA first syncs.", false, "from the seed"},
      {"metricsLatency", delay(h.metrics_latency), "What the metrics API adds to a request's round trip."},
  });
}

// Only the group's own are written, so that a flag set for the whole cluster still reaches it.
Binding group_flags(GroupEntry& group, const Scenario& scenario) {
  Binding binding = flags_of_group(group.autoscaler, group.mcm, scenario);
  binding.write = [write = binding.write, &scenario] {
    autoscaler::GroupFlags of_autoscaler = scenario.autoscaler.flags.group;
    mcm::GroupFlags of_mcm = scenario.mcm.machine_controller_flags.group;
    return changed_flags(write(), flags_of_group(of_autoscaler, of_mcm, scenario).write());
  };
  return binding;
}

}  // namespace scalerace::fields
