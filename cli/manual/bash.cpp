#include <fmt/format.h>

#include "cli/manual/offers.h"

namespace scalerace::cli {
namespace {

constexpr const char* kBashScript =
    R"bash(# Completion of scalerace in bash, from `scalerace completion bash`.
_scalerace() {{
  local word=$2 before=$3 options='' words='' joiner='' paths='' lead=''
  # bash cuts --option=value into three words.
  if [[ $before == = ]]; then before=${{COMP_WORDS[COMP_CWORD - 2]}}; fi
  if ((COMP_CWORD == 1)); then
    options='--help --version' words='{commands}'
  else
    case "${{COMP_WORDS[1]}} $before" in
{cases}    esac
  fi
  if [[ -n $options && ($word == -* || -z $words$paths) ]]; then words=$options paths=''; fi
  if [[ -n $joiner && $word == *"$joiner"* ]]; then lead=${{word%"$joiner"*}}$joiner; fi
  mapfile -t COMPREPLY < <(
    compgen -P "$lead" -W "$words" -- "${{word#"$lead"}}"
    if [[ -n $paths ]]; then compgen -A "$paths" -- "$word"; fi
  )
  if [[ -n $paths ]]; then compopt -o filenames; fi
}}
complete -F _scalerace scalerace
)bash";

std::string bash_assignments(const Offer& offer) {
  std::string text;
  if (!offer.words.empty()) text += fmt::format(" words='{}'", fmt::join(offer.words, " "));
  if (!offer.joiner.empty()) text += fmt::format(" joiner='{}'", offer.joiner);
  if (offer.paths == Offer::Paths::kFiles) text += " paths=file";
  if (offer.paths == Offer::Paths::kFolders) text += " paths=directory";
  return text;
}

// A case for each option that takes a value, and one for everywhere else.
std::string bash_cases(const Command& command) {
  std::string cases;
  std::vector<std::string> options;
  Offer arguments;
  for (const Option& option : command.options) {
    if (option.positional()) {
      arguments = offer_for(option);
      continue;
    }
    for (const std::string& name : spellings(option)) {
      options.push_back(name);
      if (option.value.empty()) continue;
      cases += fmt::format("      '{} {}'){} ;;\n", command.name, name, bash_assignments(offer_for(option)));
    }
  }
  return cases + fmt::format("      '{} '*) options='{}'{} ;;\n", command.name, fmt::join(options, " "),
                             bash_assignments(arguments));
}

}  // namespace

std::string bash_completion(const std::vector<Command>& commands) {
  std::vector<std::string> names;
  std::string cases;
  for (const Command& command : commands) {
    names.push_back(command.name);
    cases += bash_cases(command);
  }
  return fmt::format(kBashScript, fmt::arg("commands", fmt::to_string(fmt::join(names, " "))),
                     fmt::arg("cases", cases));
}

}  // namespace scalerace::cli
