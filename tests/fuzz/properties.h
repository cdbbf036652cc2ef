#pragma once

#include <string>
#include <string_view>

#include "reports/document/document.h"
#include "running/subject.h"

// What must hold of anything that a parser accepts. Each throws an InternalError if it does not.
namespace scalerace::fuzz {

// Unless it is very large, what `show` writes of it reads back alike.
void check_shown(const Scenario& scenario);

// If it is small enough to run, it runs and is reported in every format.
// A run is cut short once it has done a fixed amount of work.
void check_runs(const Scenario& scenario, const NamedPolicy& policy);
void check_runs(const Scenario& scenario);  // under its own policy

// It renders, and nothing in it can act on a terminal.
void check_document(const reports::Document& document);
void check_json(std::string_view text);

// For the readers that take a path. The file lasts until the next of its name is written.
std::string scratch_file(std::string_view name, std::string_view content);

// Runs what must not be refused, since scalerace itself wrote its input.
template <class Read>
auto must_read(std::string_view what, const Read& read) {
  try {
    return read();
  } catch (const InputError& error) {
    throw InternalError(std::string(what) + " is refused: " + error.what());
  }
}

}  // namespace scalerace::fuzz
