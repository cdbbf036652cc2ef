#include <fmt/format.h>

#include <algorithm>
#include <string>
#include <vector>

#include "reports/document/escape.h"
#include "reports/sections/sections.h"

namespace scalerace::reports {
namespace {

// Mermaid reads a `-` in a participant's id as the start of an arrow.
std::string participant_id(Actor actor) {
  std::string id(name_of(actor));
  std::ranges::replace(id, '-', '_');
  return id;
}

// Mermaid does not wrap, and one long line makes the whole diagram tiny.
std::string diagram_label(const std::string& text) {
  constexpr size_t kLineLength = 36;
  std::string label;
  std::string_view rest = text;
  for (size_t space = 0; (space = rest.find(' ', kLineLength)) != std::string_view::npos;) {
    label += escape_mermaid(rest.substr(0, space)) + "<br/>";
    rest.remove_prefix(space + 1);
  }
  return label + escape_mermaid(rest);
}

// Who did the latest of the step's causes that was not its own actor's doing.
std::optional<Actor> prompted_by(const Record& step, const std::vector<Narrated>& chain) {
  std::optional<Actor> actor;
  for (const Narrated& other : chain) {
    if (other.record.id.valid() && other.record.actor != step.actor &&
        std::ranges::count(step.causes, other.record.id) > 0) {
      actor = other.record.actor;
    }
  }
  return actor;
}

}  // namespace

std::string sequence_diagram(const Violation& violation, const TimeFormat& time, StepsOf steps_of) {
  if (violation.causes.empty()) return "";
  std::vector<Actor> actors;
  std::string steps;
  for (const Narrated& step : violation.causes) {
    const Actor actor = step.record.actor;
    if (std::ranges::count(actors, actor) == 0) actors.push_back(actor);
    if (const std::optional<Actor> from = prompted_by(step.record, violation.causes)) {
      steps += fmt::format("  {}->>{}: leads to\n", participant_id(*from), participant_id(actor));
    }
    steps += fmt::format("  Note over {}: {}\n", participant_id(actor),
                         diagram_label(time(step.record.at) + " " + step.message));
  }
  std::string source = "sequenceDiagram\n";
  for (const Actor actor : actors) {
    source += fmt::format("  participant {} as {}\n", participant_id(actor), who(actor, steps_of));
  }
  const std::string span = actors.size() > 1 ? "," + participant_id(actors.back()) : "";
  return fmt::format("{}{}  Note over {}{}: {} {} is violated\n", source, steps,
                     participant_id(actors.front()), span, time(violation.at), name_of(violation.check));
}

}  // namespace scalerace::reports
