#include "running/exec/secrets.h"

#include <algorithm>
#include <cctype>

#include "input/text.h"

namespace scalerace::exec {
namespace {

constexpr std::string_view kHidden = "***";

bool is_name_letter(char letter) {
  return std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_';
}

bool is_quote(char letter) { return letter == '\'' || letter == '"' || letter == '`'; }

// Takes a shell word from the front. `open` has the closing marks of the quotes and brackets that it is in.
void skip_shell_word(std::string_view& text, std::string open) {
  const size_t outer = open.size();
  for (; !text.empty(); text.remove_prefix(1)) {
    const char letter = text.front();
    const char awaited = open.empty() ? '\0' : open.back();
    if (letter == awaited) {
      if (open.size() == outer) return;
      open.pop_back();
    } else if (awaited == '\'') {
      continue;
    } else if (letter == '\\' && text.size() > 1) {
      // Outside quotes, \" is most likely a quote of a command within a command.
      if (!open.empty() || text[1] != '"') text.remove_prefix(1);
    } else if (text.starts_with("$(") || text.starts_with("${")) {
      open += text[1] == '(' ? ')' : '}';
    } else if (is_quote(letter) && awaited != '"') {
      open += letter;
    } else if (open.empty() && contains(" \t\n;&|", {&letter, 1})) {
      return;
    }
  }
}

std::string_view last_word_of(std::string_view text) {
  return text.substr(text.find_last_of(" \t\n;&|('\"") + 1);
}

// `word` stands before an equals sign. Docker takes variables as -eNAME=VALUE and --env=NAME=VALUE too.
bool may_be_variable(std::string_view word) {
  return !word.starts_with('-') || word.starts_with("--env=") || (word.starts_with("-e") && word.size() > 2);
}

}  // namespace

std::string hide_environment(std::string_view command) {
  std::string shown;
  while (!command.empty()) {
    const char before = shown.empty() ? ' ' : shown.back();
    const std::string_view name = take_while(command, is_name_letter);
    shown += name;
    if (command.empty()) break;
    const bool assigns = !name.empty() && command.front() == '=' && may_be_variable(last_word_of(shown));
    shown += command.front();
    command.remove_prefix(1);
    if (!assigns) continue;
    skip_shell_word(command, is_quote(before) ? std::string{before} : "");
    shown += kHidden;
  }
  return shown;
}

std::string hide_in_policies(std::string_view text) {
  const size_t command = std::min(text.find("exec:"), text.size());
  return std::string(text.substr(0, command)) + hide_environment(text.substr(command));
}

bool has_hidden_value(std::string_view command) { return contains(command, "=" + std::string(kHidden)); }

}  // namespace scalerace::exec
