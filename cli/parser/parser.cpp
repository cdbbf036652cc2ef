#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <algorithm>

#include "cli/console.h"
#include "cli/manual/offers.h"
#include "input/suggest.h"

namespace scalerace::cli {
namespace {

constexpr const char* kSummary =
    "scalerace simulates how Kubernetes' scaling controllers act on each other through a slow, unreliable "
    "API.\n";
constexpr const char* kFooter = R"(Start with:
  scalerace examples
  scalerace compare double-scale-down --policy naive --policy intent-ledger

`scalerace COMMAND --help` has each command's options and examples.
Exit codes: 0 nothing found; 1 a violation, a failed case or a change for the worse; 2 bad input; 3 a fault
in scalerace.)";

// Options as `--seed N`, without CLI11's notes on their types.
class HelpFormat : public CLI::Formatter {
 public:
  HelpFormat() {
    column_width(28);
    label("SUBCOMMAND", "COMMAND");
    label("Positionals", "Arguments");
  }

  std::string make_option_opts(const CLI::Option* option) const override {
    return option->get_type_name().empty() ? "" : " " + option->get_type_name();
  }
};

void declare_option(CLI::App& app, const Option& option) {
  if (option.value.empty() && !option.positional()) {
    app.add_flag_callback(option.name, [option] { option.take(""); }, option.help);
    return;
  }
  const auto take_each = [option](const CLI::results_t& values) {
    if (values.size() > 1 && !option.repeats) {
      throw InputError({}, option.name + " is given more than once",
                       option.name == "--policy"
                           ? "Use `scalerace compare` for several policies, or write a+b to apply b over a."
                           : "Give it once.");
    }
    for (const std::string& value : values) {
      if (!option.choices.empty() && std::ranges::count(option.choices, value) == 0) {
        throw InputError({option.name}, backticked(value) + " is not one of its choices",
                         suggest_name(value, option.choices));
      }
      option.take(value);
    }
    return true;
  };
  CLI::Option* added = app.add_option(option.name, take_each, option.help);
  added->type_name(option.value)->required(option.required);
  if (option.repeats || !option.positional()) added->take_all();
  if (option.repeats && option.positional()) added->expected(1, -1)->allow_extra_args();
}

void declare_program(CLI::App& app, const std::vector<Command>& commands) {
  app.formatter(std::make_shared<HelpFormat>());
  app.set_help_flag(help_option().name, help_option().help);
  app.set_version_flag(version_option().name, "scalerace " SCALERACE_VERSION, version_option().help);
  for (const Command& command : commands) {
    CLI::App* added = app.add_subcommand(command.name, command.summary)->group("Commands");
    added->footer(fmt::format("Examples:\n  {}", fmt::join(command.examples, "\n  ")));
    for (const Option& option : command.options) declare_option(*added, option);
  }
  app.footer(kFooter);
  app.require_subcommand(1);
}

// `help` and `version` are taken for the options of those names.
void spell_as_options(std::vector<std::string>& arguments) {
  if (arguments.front() == "help") {
    arguments.erase(arguments.begin());
    arguments.emplace_back("--help");
  }
  if (arguments.front() == "version") arguments.front() = version_option().name;
}

// Empty if the first word is an option.
Command command_named(const std::string& word, const std::vector<Command>& commands) {
  if (word.starts_with('-')) return {};
  std::vector<std::string> names;
  for (const Command& command : commands) {
    if (command.name == word) return command;
    names.push_back(command.name);
  }
  throw InputError({}, "there is no command " + backticked(word), suggest_name(word, names));
}

const Option* option_named(const Command& command, const std::string& name) {
  const auto found = std::ranges::find_if(command.options, [&](const Option& option) {
    return !option.positional() && std::ranges::count(spellings(option), name) > 0;
  });
  return found == command.options.end() ? nullptr : &*found;
}

// CLI11 would take the next option for a value that was forgotten, and write a file named `--seed=2`.
void require_values(const Command& command, const std::vector<std::string>& arguments) {
  for (auto word = arguments.begin(); word != arguments.end() && *word != "--"; ++word) {
    const Option* option = option_named(command, *word);
    if (option == nullptr || option->value.empty()) continue;
    const auto next = std::next(word);
    if (next != arguments.end() && option_named(command, next->substr(0, next->find('='))) == nullptr)
      continue;
    throw InputError({}, *word + " needs a value", fmt::format("Write {} {}.", *word, option->value));
  }
}

// What the user may have meant by an option that does not exist; empty if nothing is likely.
std::string hint_for_option(const Command& command, const std::string& name) {
  std::vector<std::string> names{"--help"};
  for (const Option& option : command.options) {
    if (!option.positional()) names.push_back(spellings(option).back());
  }
  if (const Option* format = option_named(command, "--format")) {
    if (name == "-o" || name == "--output")
      return "Use `--format json`, and send the result to a file with `>`. ";
    for (const std::string& choice : format->choices) {
      if (name == "--" + choice) return fmt::format("Did you mean `--format {}`? ", choice);
    }
  }
  if (nearest_name(name, names)) return suggest_name(name, names) + " ";
  // The controllers' flags have several words, and this program's have mostly one.
  const bool may_be_flag =
      option_named(command, "--set") != nullptr && name.find('-', 2) != std::string::npos;
  return may_be_flag ? "A controller's flag is set as in `--set autoscaler.flags.NAME=VALUE`. " : "";
}

// `extra` is what no option took, and `cause` is CLI11's own message.
[[noreturn]] void refuse_arguments(const Command& command, const std::vector<std::string>& extra,
                                   const std::string& cause) {
  const std::string help =
      fmt::format("See `scalerace {}{}--help`.", command.name, command.name.empty() ? "" : " ");
  if (extra.empty()) throw InputError({}, cause, help);
  const std::string& word = extra.front();
  if (!word.starts_with('-') || word == "-" || command.name.empty()) {
    // A glob gives an option several values, of which it takes one.
    throw InputError({}, backticked(word) + " is not expected here",
                     "An option takes one value; for more, repeat it or name a folder. " + help);
  }
  const std::string name = word.substr(0, word.find('='));
  throw InputError({}, fmt::format("`{}` has no option {}", command.name, backticked(name)),
                   hint_for_option(command, name) + help);
}

}  // namespace

const Command* parse(const std::vector<Command>& commands, std::vector<std::string> arguments) {
  CLI::App app(kSummary, "scalerace");
  declare_program(app, commands);

  if (arguments.empty()) {
    print(app.help());
    throw InputError({}, "no command is given", "Name one of the commands above.");
  }
  spell_as_options(arguments);
  const Command command = command_named(arguments.front(), commands);
  require_values(command, arguments);
  try {
    app.parse(std::vector<std::string>(arguments.rbegin(), arguments.rend()));  // as CLI11 takes them
    return &*std::ranges::find(commands, app.get_subcommands().front()->get_name(), &Command::name);
  } catch (const CLI::CallForHelp&) {
    print(app.get_subcommands().empty() ? app.help() : app.get_subcommands().front()->help("scalerace"));
  } catch (const CLI::CallForVersion& version) {
    print(std::string(version.what()) + "\n");
  } catch (const CLI::ParseError& error) {
    refuse_arguments(command, app.remaining(true), error.what());
  }
  return nullptr;
}

}  // namespace scalerace::cli
