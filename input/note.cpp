#include "input/note.h"

#include <fmt/format.h>

#include "input/words.h"

namespace scalerace {

Note note_about(const std::vector<std::string>& names, const std::string& sentence) {
  Note note(fmt::format(fmt::runtime(sentence), list_of(names)), sentence, {});
  for (const std::string& name : names) note.subjects.push_back({name});
  return note;
}

std::vector<std::string> texts_of(const std::vector<Note>& notes) {
  std::vector<std::string> texts;
  texts.reserve(notes.size());
  for (const Note& note : notes) texts.push_back(note.text);
  return texts;
}

}  // namespace scalerace
