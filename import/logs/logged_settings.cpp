#include "import/logs/logged_settings.h"

#include <algorithm>
#include <utility>

#include "input/text.h"

namespace scalerace::logs {
namespace {

// The releases that are assumed where a log names none.
constexpr std::array kForkOfEra{Version{1, 19, 0}, Version{1, 30, 1}, Version{1, 30, 2}, Version{1, 36, 0}};
constexpr std::array kMcmOfEra{Version{0, 39, 0}, Version{0, 55, 1}, Version{0, 56, 1}, Version{0, 62, 1}};
constexpr Version kAutoscalerOnAsgs{1, 30, 7};

// Stores a flag's text in its setting. Empty if it cannot be that; else whether it changed anything.
struct StoreFlag {
  const Setting& setting;
  std::string& text;

  template <class T>
  std::optional<bool> store(T* slot, T value, double measure) const {
    if (value == *slot) return false;
    if (measure < setting.least || measure > setting.greatest) return std::nullopt;
    *slot = std::move(value);
    return true;
  }

  std::optional<bool> operator()(bool* slot) const {
    return text == "true" || text == "false" ? store(slot, text == "true", setting.least) : std::nullopt;
  }
  std::optional<bool> operator()(double* slot) const {
    const auto number = parse_number(text);
    return number ? store(slot, *number, *number) : std::nullopt;
  }
  std::optional<bool> operator()(int* slot) const {
    const auto number = parse_number(text);
    const bool fits = number && *number >= setting.least && *number <= setting.greatest;
    return fits && *number == static_cast<int>(*number) ? store(slot, static_cast<int>(*number), *number)
                                                        : std::nullopt;
  }
  std::optional<bool> operator()(Duration* slot) const {
    const auto length = parse_duration(text);
    return length ? store(slot, *length, to_seconds(*length)) : std::nullopt;
  }
  // Go prints a repeated flag as `[a b]`. Only a list of choices is split at commas.
  std::optional<bool> operator()(std::vector<std::string>* slot) const {
    std::erase_if(text, [](char letter) { return letter == '[' || letter == ']'; });
    if (!setting.choices.empty()) std::ranges::replace(text, ',', ' ');
    std::vector<std::string> words;
    for (std::string_view rest = trimmed(text); !rest.empty();) {
      words.emplace_back(take_word(rest));
      if (!setting.choices.empty() && std::ranges::count(setting.choices, words.back()) == 0)
        return std::nullopt;
    }
    std::ranges::replace(text, ' ', ',');
    if (words.empty() && !setting.choices.empty()) return std::nullopt;
    return store(slot, std::move(words), setting.least);
  }
};

Value as_written(const Setting& setting, const std::string& text) {
  const auto* const* words = std::get_if<std::vector<std::string>*>(&setting.value);
  if (words == nullptr || !setting.choices.empty()) return Value::string(text);
  Value list = Value::list();
  for (const std::string& word : **words) list.push_back(Value::string(word));
  return list;
}

// As a program would log it.
std::string flag_text(const Value& value) {
  std::string text = value.text();
  for (const Value& item : value.items()) text += (text.empty() ? "" : " ") + item.text();
  return text;
}

// Those of the program's first start count, and then those of the manifests.
LoggedFlags read_logged_flags(const Logs& logs, Actor program, const Value& declared, Version version,
                              const SettingList& settings) {
  LoggedFlags flags;
  const auto read = [&](std::string_view name, std::string text) {
    const auto setting = std::ranges::find(settings, name, &Setting::name);
    if (setting == settings.end() || !setting->exists_in(version) || !flags.given.emplace(name).second)
      return;
    const std::optional<bool> changed = std::visit(StoreFlag{*setting, text}, setting->value);
    if (!changed) flags.refused.emplace_back(name);
    if (changed.value_or(false)) flags.changed.emplace(name, as_written(*setting, text));
  };
  for (const Fact& fact : logs.facts) {
    if (fact.kind == kFlag && fact.actor == program) read(*fact.name, std::string(*fact.text));
  }
  for (const auto& [name, value] : declared.members()) read(name, flag_text(value));
  return flags;
}

// Gardener's provider and MCM changed their messages along with their behaviour. The values are positions
// among the releases that recordings back.
enum class Era : size_t { k2021 = 0, k2024 = 1, kLedger = 2, kStampedLedger = 3 };

Era era_of(const History& history, std::optional<Version> version) {
  const Inventory& inventory = history.inventory;
  const bool ledger =
      inventory.has(kLedgerRead) || std::ranges::any_of(history.logs.facts, [](const Fact& fact) {
        return (fact.kind == kDecreased && fact.before != kNotGiven) ||
               (fact.kind == kDeleteRequested && !(*fact.group).empty());
      });
  // The newest provider writes each name with a time, which only the newest MCM reads.
  const bool stamped = std::ranges::any_of(history.logs.facts, [](const Fact& fact) {
    return fact.kind == kDecreased && contains(*fact.text, "~");
  });
  if (stamped || (version && mcm::provider_release_of(*version).stamps_ledger && !inventory.has(kDecreased)))
    return Era::kStampedLedger;
  if (ledger) return Era::kLedger;
  if (inventory.has(kDeleteRequested) || inventory.has(kDecreased)) return Era::k2024;
  if (!version) return history.actions.removals.empty() ? Era::k2024 : Era::k2021;
  const autoscaler::Release release = autoscaler::release_of(*version);
  return release.ledger                                      ? Era::kLedger
         : mcm::provider_release_of(*version).reports_errors ? Era::k2024
                                                             : Era::k2021;
}

}  // namespace

LoggedSettings::LoggedSettings(const History& history) {
  std::optional<Version> version;
  if (const Fact* line = history.inventory.first_line(kAutoscalerStarted)) {
    const std::string_view text = *line->text;
    version = parse_version("1." + std::string(text.substr(0, text.find_first_not_of("0123456789."))));
    if (version) start = line;
  }
  const Declared& declared = history.declared;
  if (!version) version = declared.autoscaler_version();
  const Era era = era_of(history, version);
  const bool with_mcm = history.inventory.groups_use(mcm::kProvider);
  const Version likeliest = with_mcm ? kForkOfEra.at(static_cast<size_t>(era)) : kAutoscalerOnAsgs;
  const FlagDefaults defaults = declared.is_gardeners() ? FlagDefaults::kGardener : FlagDefaults::kUpstream;
  autoscaler.version = std::min(version.value_or(likeliest), autoscaler::kNewestVersion);
  autoscaler.removal = era >= Era::kLedger ? autoscaler::Removal::kLedger : autoscaler::Removal::kMarks;
  autoscaler.flags =
      autoscaler::default_flags(autoscaler.version, defaults, with_mcm ? mcm::kProvider : Provider());
  autoscaler_flags =
      read_logged_flags(history.logs, autoscaler::kActor, declared.fields()["autoscaler"]["flags"],
                        autoscaler.version, declare(autoscaler.flags));

  mcm.version = kMcmOfEra.at(static_cast<size_t>(era));
  if (const Fact* line = history.inventory.first_line(kMcmVersion)) {
    const std::optional<Version> logged = parse_version(cut(*line->text, '-').first);
    if (logged) mcm.version = std::clamp(*logged, mcm::kOldestVersion, mcm::kNewestVersion);
    if (logged) mcm_start = line;
  }
  const Value& of_mcm = declared.fields()["mcm"];
  mcm.flags = mcm::default_manager_flags(mcm.version, defaults);
  mcm.machine_controller_flags = mcm::default_machine_controller_flags(mcm.version, defaults);
  manager_flags =
      read_logged_flags(history.logs, mcm::kManager, of_mcm["flags"], mcm.version, declare(mcm.flags));
  machine_controller_flags =
      read_logged_flags(history.logs, mcm::kMachineController, of_mcm["machineControllerFlags"], mcm.version,
                        declare(mcm.machine_controller_flags));
}

}  // namespace scalerace::logs
