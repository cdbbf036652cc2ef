#include "analysis/diff/new_warnings.h"

#include <algorithm>
#include <map>
#include <set>

namespace scalerace {
namespace {

// A subject's name and its file within the side: `base/web.yaml:12` gives `web.yaml`.
using SubjectId = std::pair<std::string, std::string>;

std::set<SubjectId> subjects_of(const Note& note, const std::vector<std::string>& paths) {
  std::set<SubjectId> ids;
  for (const Note::Subject& subject : note.subjects) {
    std::string file = subject.where.file;
    const auto side =
        std::ranges::find_if(paths, [&](const std::string& path) { return file.starts_with(path); });
    if (side != paths.end()) file.erase(0, file.find_first_not_of('/', side->size()));
    ids.emplace(subject.name, file);
  }
  return ids;
}

}  // namespace

std::vector<std::string> new_warnings(const SideWarnings& base, const SideWarnings& head) {
  std::map<std::string, std::set<SubjectId>> known;
  for (const Note& warning : base.warnings) known[warning.kind].merge(subjects_of(warning, base.paths));
  std::vector<std::string> added;
  for (const Note& warning : head.warnings) {
    const auto old = known.find(warning.kind);
    const bool is_known =
        old != known.end() && std::ranges::includes(old->second, subjects_of(warning, head.paths));
    if (!is_known && std::ranges::count(added, warning.text) == 0) added.push_back(warning.text);
  }
  return added;
}

}  // namespace scalerace
