#include <fmt/format.h>

#include "cli/manual/offers.h"
#include "reports/document/escape.h"
#include "reports/document/shell.h"

namespace scalerace::cli {
namespace {

constexpr const char* kFishPreamble =
    R"fish(# Completion of scalerace in fish, from `scalerace completion fish`.
function __scalerace_in --argument-names command
    set -l words (commandline -opc)
    test "$words[2]" = "$command"
end

# Each of the words, after what is typed already of a list of them.
function __scalerace_list --argument-names joiner
    set -l lead (commandline -ct | string replace -r '^-[^=]*=' '' | string replace -r "[^$joiner]*\$" '')
    printf '%s\n' "$lead"$argv[2..]
end

complete -c scalerace --no-files
)fish";

std::string fish_arguments(const Offer& offer) {
  if (offer.paths == Offer::Paths::kFolders) return "(__fish_complete_directories)";
  const std::string words = fmt::to_string(fmt::join(offer.words, " "));
  return offer.joiner.empty() ? words : fmt::format("(__scalerace_list {} {})", offer.joiner, words);
}

// The rule for an option of `command`, or of the program if that is empty.
std::string fish_rule(const std::string& command, const Option& option) {
  std::vector<std::string> rule{"complete", "-c", "scalerace", "-n", "__scalerace_in " + command};
  const Offer offer = offer_for(option);
  if (!option.positional()) {
    for (const std::string& name : spellings(option)) {
      rule.insert(rule.end(),
                  {name.starts_with("--") ? "-l" : "-s", name.substr(name.find_first_not_of('-'))});
    }
    rule.insert(rule.end(), {"-d", option.help});
  }
  if (!option.value.empty()) rule.emplace_back("--require-parameter");
  rule.emplace_back(offer.paths == Offer::Paths::kFiles ? "--force-files" : "--no-files");
  if (const std::string arguments = fish_arguments(offer); !arguments.empty())
    rule.insert(rule.end(), {"-a", arguments});
  return reports::shell_command(rule) + "\n";
}

}  // namespace

std::string fish_completion(const std::vector<Command>& commands) {
  std::string script = kFishPreamble + fish_rule("", help_option()) + fish_rule("", version_option());
  for (const Command& command : commands) {
    script += "\n" +
              reports::shell_command({"complete", "-c", "scalerace", "-n", "__scalerace_in", "-a",
                                      command.name, "-d", command.summary}) +
              "\n";
    for (const Option& option : command.options) script += fish_rule(command.name, option);
  }
  return script;
}

}  // namespace scalerace::cli
