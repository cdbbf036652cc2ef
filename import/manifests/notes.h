#pragma once

#include "import/manifests/values.h"
#include "scenarios/format/scenario.h"

namespace scalerace::manifests {

constexpr std::string_view kRenderFirst =
    "Fill in the values, or render the file first, as in `helm template CHART | scalerace run -f -`.";

constexpr const char* kOneCluster = "Give the manifests of one cluster.";

// Sentences about several things each, so that a large cluster gives a short list.
class Remarks {
 public:
  void add(std::string sentence) { add_about("", std::move(sentence)); }
  void add_about(std::string name, std::string sentence) { add_at({}, std::move(sentence), std::move(name)); }
  void add_at(Location where, std::string sentence, std::string name = "");

  // `a, b and c: sentence`, in the order of first mention.
  void append_to(std::vector<Note>& notes) const;

 private:
  std::vector<std::string> sentences_;
  std::map<std::string, std::vector<Note::Subject>> subjects_;
};

// What the readers have to tell the user.
struct Notes {
  Remarks assumptions;
  Remarks warnings;
  std::vector<Ignored> ignored;
  // What stops a run unless `allowIgnored` lists it, by that name.
  std::vector<std::pair<std::string, InputError>> stops;

  void ignore(std::string name, std::string why, const Value& source) {
    ignored.push_back({std::move(name), std::move(why), false, source.where(), source});
  }
  void ignore_hard_rule(std::string name, std::string why, const Value& source) {
    ignored.push_back({std::move(name), std::move(why), true, source.where(), source});
  }
  // For what may change any result, so that a run without it would be of another cluster.
  void stop_unless_allowed(const std::string& name, const std::string& why, std::string_view hint,
                           const Value& source);
};

// Objects have many fields that are rightly not read, so a key counts as a typo only if it is close to one of
// `known` that is missing. `known` must hold any real field that is close to another.
void warn_of_typos(const Value& map, std::initializer_list<std::string_view> known, Notes& notes);

// Reads the values that a simulation needs. One that is a placeholder counts as absent and is remembered,
// so that one message can name them all.
class NeededValues {
 public:
  // The value, or a null if it holds a placeholder at any depth.
  Value value(const Value& value, std::string_view name);
  // The same for a map or list that is not needed whole: only a placeholder in its place counts.
  Value section(const Value& value, std::string_view name);
  std::optional<int> count(const Value& value, std::string_view name);
  std::optional<Quantity> quantity(const Value& value, std::string_view name);
  ResourceList resources(const Value& map, std::string_view name);
  // The same for a field of a map, which messages call by its key.
  Value value_in(const Value& map, std::string_view key) { return value(map[key], key); }
  Value section_in(const Value& map, std::string_view key) { return section(map[key], key); }
  std::optional<int> count_in(const Value& map, std::string_view key) { return count(map[key], key); }

  // Throws if there was any placeholder.
  void require_all_rendered() const;

 private:
  std::map<std::pair<std::string, int>, Member> placeholders_;  // the first of each line, with its name
};

}  // namespace scalerace::manifests
