#include <fmt/core.h>

#include "models/common/explain/explainer.h"
#include "models/common/world.h"
#include "models/mcm/log_messages.h"
#include "models/mcm/programs.h"
#include "models/mcm/remedies.h"

namespace scalerace::mcm {
namespace {

using namespace fields;

constexpr ReleaseRange kReleases{kOldestVersion, kPatches};

// The real flags that are not modelled.
constexpr std::string_view kOtherFlags =
    "autoscaler-scaledown-annotation-during-rollout bootstrap-token-auth-extra-groups control-kubeconfig "
    "delete-migrated-machine-class enable-profiling machine-inplace-update-timeout "
    "machine-pv-detach-timeout machine-pv-reattach-timeout machine-replace-cycle-count-threshold "
    "node-conditions target-kubeconfig";

// Each of MCM's two programs has flags that only the other's model declares.
std::string_view all_flags() {
  static const std::string names = [] {
    Settings all;
    return names_of(declare(all.flags)) + names_of(declare(all.machine_controller_flags)).append(kOtherFlags);
  }();
  return names;
}

class McmModel final : public Model {
 public:
  std::string_view name() const override { return "mcm"; }
  std::string_view title() const override { return "MCM"; }
  std::vector<Actor> components() const override { return {kManager, kMachineController}; }
  std::vector<Resource> resources() const override {
    return {Resource::kMachineDeployments, Resource::kMachineSets, Resource::kMachines};
  }
  std::optional<Provider> provider() const override { return kProvider; }
  std::vector<logs::MessageTable> log_messages() const override {
    return {logs::mcm_messages(), logs::machine_controller_messages()};
  }

  bool in_use(const ClusterSpec& spec) const override { return spec.uses(kProvider); }

  std::optional<ModelledRelease> release(const ClusterSpec& spec) const override {
    return modelled_release(name(), spec.settings.get<Settings>().version, kReleases);
  }

  void install(World& world) const override {
    const auto& settings = world.spec.settings.get<Settings>();
    auto& plane = world.keep<ControlPlane>(world.environment, world.cluster, release_of(settings.version));
    world.add_backend(kProvider, plane);
    world.add_process(
        kManager,
        [&](api::Program& program) { return start_manager(program, settings, plane, world.cluster); },
        candidate_of(settings.version, settings.flags.election));
    world.add_process(
        kMachineController,
        [&](api::Program& program) {
          return start_machine_controller(program, settings, plane, world.cluster);
        },
        candidate_of(settings.version, settings.machine_controller_flags.election));
  }

  std::unique_ptr<explain::Explainer> explainer(const explain::Query& query) const override {
    return make_explainer(*this, query);
  }

  std::vector<explain::SettingValues> upgrades(const ClusterSpec& spec) const override {
    return known_upgrades(spec);
  }
  std::vector<explain::SettingValues> changes_for(const ClusterSpec& spec,
                                                  const Record& step) const override {
    return changes_bearing_on(spec, step);
  }

  Fields fields(ClusterSpec& spec) const override {
    Settings& own = spec.settings.edit<Settings>();
    return {
        {name(),
         map_of({
             version_field(own.version, kReleases),
             {.name = "flags",
              .binding = flags({"mcm.flags", {{"MCM", &own.version, declare(own.flags), all_flags()}}}),
              .help = "The manager's flags, by their real names.",
              .preset = [&] { own.flags = default_manager_flags(own.version, spec.defaults); }},
             {.name = "machineControllerFlags",
              .binding = flags({"mcm.machineControllerFlags",
                                {{"MCM", &own.version, declare(own.machine_controller_flags), all_flags()}}}),
              .help = "The machine controller's flags, by their real names.",
              .preset =
                  [&] {
                    own.machine_controller_flags =
                        default_machine_controller_flags(own.version, spec.defaults);
                  }},
         }),
         "Gardener's machine-controller-manager, which runs the `mcm` groups."}};
  }

  std::optional<ProgramFlags> group_flags(const ClusterSpec& spec, NodeGroupSpec& group) const override {
    const auto& settings = spec.settings.get<Settings>();
    const GroupFlags values = flags_of(group, settings);
    return ProgramFlags{"MCM", &settings.version, declare(group.settings.edit<GroupFlags>() = values),
                        all_flags()};
  }
};

}  // namespace

std::optional<std::string> ledger_warning(const SettingsMap& settings, Version autoscaler) {
  const Version version = settings.get<Settings>().version;
  const Release release = release_of(version);
  if (release.reads_ledger) {
    if (release.deletes_marked_up_to_stamp || !provider_release_of(autoscaler).stamps_ledger)
      return std::nullopt;
    return fmt::format(
        "Gardener's autoscaler {} adds times to its ledger, which the real MCM {} cannot read. This run "
        "ignores "
        "the times. Set autoscaler.version and mcm.version to releases that ran together.",
        to_string(autoscaler), to_string(version));
  }
  return fmt::format(
      "The autoscaler {} names its removals in a ledger that MCM {} does not read, so MCM removes other "
      "nodes. Set autoscaler.version and mcm.version to releases that ran together.",
      to_string(autoscaler), to_string(version));
}

const Model& model() {
  static const McmModel instance;
  return instance;
}

}  // namespace scalerace::mcm
