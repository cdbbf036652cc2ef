#include <fmt/format.h>

#include <algorithm>

#include "cli/console.h"
#include "cli/manual/offers.h"
#include "policies/registry.h"

namespace scalerace::cli {
namespace {

constexpr const char* kManPage = R"roff(.TH SCALERACE 1 "" "scalerace {version}" "User Commands"
.nh
.ad l
.SH NAME
scalerace \- simulate races between Kubernetes scaling controllers
.SH SYNOPSIS
.B scalerace
.I COMMAND
.RI [ ARGUMENT ...]
.br
.B scalerace \-\-help
|
.B \-\-version
.SH DESCRIPTION
.B scalerace
simulates how the Cluster Autoscaler, Gardener's machine\-controller\-manager, AWS Auto Scaling groups and the
HPA act on each other through a slow, unreliable API.
It needs no cluster, and the same input always gives the same result.
.PP
A scenario is a YAML or JSON file of node groups, workloads and faults.
.B scalerace examples
lists those that are built in.
Results go to standard output; progress and warnings to standard error.
.SH COMMANDS
{commands}.SH POLICIES
A policy answers some of the controllers' decisions.
.IB A + B
applies
.I B
over
.IR A .
{policies}.TP
.BI exec: COMMAND
A program in any language, which is asked in JSON Lines
.SH EXIT STATUS
.TP
.B 0
Nothing was found, or a report was made
.TP
.B 1
A violation, a finding, a failed case, a change for the worse, or no setting meets
.B \-\-require
.TP
.B 2
Bad input, a limit passed, an output that cannot be written, a failing policy, or nothing to run
.TP
.B 3
A fault in scalerace itself; the message has the command that replays it
.TP
.B 130
Interrupted
.SH ENVIRONMENT
.TP
.B NO_COLOR
Turns colour off
.TP
.B SCALERACE_POLICY_TIMEOUT
How long an
.B exec:
policy may take to reply, such as 5m
.SH FILES
Under the prefix of the installation, such as
.IR /usr :
.TP
.I share/doc/scalerace/README.md
The start of the manual
.TP
.I share/scalerace/scenario.schema.json
The JSON Schema of scenario files, for editors
)roff";

// As a text line or a part of one. What the help puts in backticks becomes bold.
std::string roff(std::string_view text) {
  std::string escaped = "\\&";
  bool bold = false;
  for (const char character : text) {
    switch (character) {
      case '\\': escaped += "\\e"; break;
      case '-': escaped += "\\-"; break;
      case '\'': escaped += "\\(aq"; break;
      case '`':
        bold = !bold;
        escaped += bold ? "\\fB" : "\\fR";
        break;
      default: escaped += character;
    }
  }
  return escaped;
}

std::string man_term(const Option& option) {
  if (option.positional()) return fmt::format("\\fI{}\\fR{}", roff(option.name), option.repeats ? "..." : "");
  const std::string names =
      fmt::format("\\fB{}\\fR", roff(fmt::to_string(fmt::join(spellings(option), ", "))));
  return option.value.empty() ? names : fmt::format("{} \\fI{}\\fR", names, roff(option.value));
}

std::string man_synopsis(const Command& command) {
  std::string text = "\\fBscalerace " + command.name + "\\fR";
  for (const Option& option : command.options) {
    if (option.required) text += " " + man_term(option);
    if (!option.required && option.positional()) text += " [" + man_term(option) + "]";
  }
  const auto is_optional = [](const Option& option) {
    return !option.positional() && !option.required && option.name != help_option().name;
  };
  return std::ranges::any_of(command.options, is_optional) ? text + " [\\fIOPTION\\fR...]" : text;
}

std::string man_section(const Command& command) {
  std::string text =
      fmt::format(".SS {}\n{}\n.PP\n{}.\n", command.name, man_synopsis(command), roff(command.summary));
  for (const Option& option : command.options) {
    if (option.name != help_option().name)
      text += fmt::format(".TP\n{}\n{}\n", man_term(option), roff(option.help));
  }
  text += ".PP\nFor example:\n";
  for (const std::string& example : command.examples)
    text += fmt::format(".IP \"  $\" 4\n{}\n", roff(example));
  return text;
}

Exit print_man_page() {
  std::string sections;
  for (const Command& command : documented_commands()) sections += man_section(command);
  std::string built_in;
  for (const policies::BuiltIn& policy : policies::built_in()) {
    built_in += fmt::format(".TP\n\\fB{}\\fR\n{}\n", roff(policy.name), roff(policy.summary));
  }
  print(fmt::format(kManPage, fmt::arg("version", SCALERACE_VERSION), fmt::arg("commands", sections),
                    fmt::arg("policies", built_in)));
  return Exit::kClean;
}

}  // namespace

Command make_man(Arguments& /*given*/) {
  return {"man", "Print the man page, in roff", {"scalerace man | man -l -"}, {}, print_man_page};
}

}  // namespace scalerace::cli
