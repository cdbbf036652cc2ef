#pragma once

#include <string>
#include <vector>

#include "input/value.h"

namespace scalerace {

// An assumption or a warning.
struct Note {
  // What a note is about: an object, a place in a file, or a key at a place.
  struct Subject {
    std::string name;
    Location where{};
  };

  // NOLINTNEXTLINE(google-explicit-constructor): a plain sentence is a note of its own kind.
  Note(std::string sentence) : text(sentence), kind(std::move(sentence)) {}
  Note(std::string whole, std::string without_subjects, std::vector<Subject> about)
      : text(std::move(whole)), kind(std::move(without_subjects)), subjects(std::move(about)) {}

  std::string text;  // may name only the first subjects
  std::string kind;  // equal in all notes that say the same, whatever their subjects
  std::vector<Subject> subjects;
};

// `{}` in the sentence stands for the names.
Note note_about(const std::vector<std::string>& names, const std::string& sentence);

std::vector<std::string> texts_of(const std::vector<Note>& notes);

// Something that was read but is not modelled.
struct Ignored {
  std::string name;  // what `allowIgnored` lists
  std::string why;
  bool hard_placement_rule = false;
  Location where;
  Value written;  // so that `diff` sees a change in it; never printed, since it may be a secret
};

}  // namespace scalerace
