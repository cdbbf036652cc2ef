#include <fmt/format.h>

#include <boost/algorithm/string/replace.hpp>

#include "cli/manual/offers.h"
#include "reports/document/escape.h"
#include "reports/document/shell.h"

namespace scalerace::cli {
namespace {

constexpr const char* kZshScript = R"zsh(#compdef scalerace
# Completion of scalerace in zsh, from `scalerace completion zsh`.
_scalerace() {{
  local curcontext=$curcontext state state_descr line
  local -A opt_args
  local -a names=({commands}
  )
  _arguments -C{options} \
    '1:command:{{_describe command names}}' '*:: :->arguments' && return
  [[ $state == arguments ]] || return
  case $words[1] in
{cases}  esac
}}
# It is either loaded from fpath, or sourced.
if [[ $funcstack[1] == _scalerace ]]; then _scalerace "$@"; else compdef _scalerace scalerace; fi
)zsh";

std::string zsh_action(const Offer& offer) {
  const std::string words = fmt::to_string(fmt::join(offer.words, " "));
  if (!offer.joiner.empty()) return fmt::format("_sequence -s {} compadd - {}", offer.joiner, words);
  if (offer.paths == Offer::Paths::kFolders) return "_files -/";
  if (offer.paths == Offer::Paths::kNone) return words.empty() ? " " : "(" + words + ")";
  if (words.empty()) return "_files";
  return fmt::format("{{_alternative files:file:_files 'names:name:({})'}}", words);
}

// What `_arguments` is told of the options, each on a line of its own.
std::string zsh_specifications(const std::vector<Option>& options) {
  std::string text;
  const auto add = [&](const std::string& one) { text += " \\\n        " + reports::shell_command({one}); };
  for (const Option& option : options) {
    const std::string action = zsh_action(offer_for(option));
    if (option.positional()) {
      add(fmt::format("{}:{}:{}", option.repeats ? "*" : "1", option.name, action));
      continue;
    }
    const std::string help = boost::replace_all_copy(option.help, "]", "\\]");
    for (const std::string& name : spellings(option)) {
      const std::string head = (option.repeats ? "*" : "") + name;
      add(option.value.empty() ? fmt::format("{}[{}]", head, help)
                               : fmt::format("{}{}[{}]:{}:{}", head, name.starts_with("--") ? "=" : "+", help,
                                             option.value, action));
    }
  }
  return text;
}

}  // namespace

std::string zsh_completion(const std::vector<Command>& commands) {
  std::string names;
  std::string cases;
  for (const Command& command : commands) {
    names += "\n    " + reports::shell_command({command.name + ":" + command.summary});
    cases += fmt::format("    {})\n      _arguments{}\n      ;;\n", command.name,
                         zsh_specifications(command.options));
  }
  return fmt::format(kZshScript, fmt::arg("commands", names), fmt::arg("cases", cases),
                     fmt::arg("options", zsh_specifications({help_option(), version_option()})));
}

}  // namespace scalerace::cli
