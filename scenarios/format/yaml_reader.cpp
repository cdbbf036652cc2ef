#include "scenarios/format/yaml_reader.h"

#include <fmt/core.h>

#include <algorithm>
#include <iterator>
#include <map>
#include <numeric>
#include <optional>
#include <set>
#include <utility>

#include "scenarios/format/limits.h"
#include "scenarios/format/suggest.h"
#include "scenarios/format/yaml_events.h"

namespace scalerace {
namespace {

std::string_view chars(const yaml_char_t* text) {
  return text != nullptr ? reinterpret_cast<const char*>(text) : "";
}

bool spells_null(std::string_view text) {
  return text.empty() || text == "~" || text == "null" || text == "Null" || text == "NULL";
}

// `order` is only room to work in.
void refuse_duplicate_keys(const std::vector<Member>& members, std::vector<size_t>& order) {
  order.resize(members.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](size_t at) { return std::pair(std::string_view(members[at].key), at); });
  const auto first = std::ranges::adjacent_find(
      order, [&](size_t left, size_t right) { return members[left].key == members[right].key; });
  if (first == order.end()) return;
  const Member& earlier = members[*first];
  throw NotYaml(
      members[*std::next(first)].value.where(),
      fmt::format("duplicate key {}, first on line {}", backticked(earlier.key), earlier.value.where().line),
      "Keep one of the two. Between documents, put a line of `---`.");
}

// YAML's `<<`: the map's own keys win, then those of earlier sources.
void inherit(std::vector<Member>& members, const std::vector<Value>& sources) {
  std::set<std::string> taken;
  for (const Member& member : members) taken.insert(member.key);
  for (const Value& source : sources) {
    if (!source.is_map()) {
      throw NotYaml(source.where(), "`<<` takes a map or a list of maps", "Write `<<: *anchor`.");
    }
    for (const Member& member : source.members()) {
      if (taken.insert(member.key).second) members.push_back(member);
    }
  }
}

class TreeBuilder {
 public:
  TreeBuilder(YamlEvents::Source source, const std::string& file, const DocumentVisitor& visitor)
      : events_(std::move(source), file),
        file_(std::make_shared<const std::string>(file)),
        visitor_(visitor) {}

  void read_stream() {
    while (events_.next() != YAML_STREAM_END_EVENT) {
      if (events_.current().type != YAML_DOCUMENT_START_EVENT) continue;
      anchors_.clear();
      values_ = 0;
      events_.next();
      Value document = read_node(0);
      if (!document.is_null()) visitor_.document(std::move(document));
    }
  }

 private:
  struct Anchor {
    Value value;
    int64_t weight = 0;
    int height = 0;
  };

  Location here() const { return {*file_, events_.line()}; }

  // Reads the node that starts at the current event.
  Value read_node(int depth) {
    if (events_.current().type == YAML_ALIAS_EVENT) return read_alias(depth);
    if (++values_ > limits::kDocumentValues) {
      limits::enforce(values_, limits::kDocumentValues, "values in one document", here(),
                      "Split the document. In a scenario, use `copies`, `every` or series files.");
    }
    const std::string anchor(anchor_name());
    const int line = events_.line();
    const int64_t weight_before = weight_++;
    const int64_t anchored_before = anchored_;
    const int deepest_outside = std::exchange(deepest_, 0);
    reach(depth);
    Value value = read_content(depth);
    value.place(file_, line);
    if (!anchor.empty()) {
      anchors_[anchor] = {value, weight_ - weight_before, deepest_ - depth};
      anchored_ = anchored_before + weight_ - weight_before;
    }
    deepest_ = std::max(deepest_, deepest_outside);
    return value;
  }

  // Of a list that is not held. Only what anchors keep of it counts towards the document's values.
  std::optional<Value> next_entry(int depth) {
    if (events_.next() == YAML_SEQUENCE_END_EVENT) return std::nullopt;
    const int64_t values_before = values_;
    const int64_t anchored_before = anchored_;
    Value entry = read_node(depth);
    values_ = values_before + anchored_ - anchored_before;
    return entry;
  }

  std::string_view anchor_name() const {
    const yaml_event_t& event = events_.current();
    if (event.type == YAML_SCALAR_EVENT) return chars(event.data.scalar.anchor);
    if (event.type == YAML_SEQUENCE_START_EVENT) return chars(event.data.sequence_start.anchor);
    return chars(event.data.mapping_start.anchor);
  }

  void reach(int depth) {
    deepest_ = std::max(deepest_, depth);
    if (depth <= limits::kNesting) return;
    limits::enforce(depth, limits::kNesting, "depth of nesting", here(),
                    "Look for brackets that never close.");
  }

  Value read_content(int depth) {
    if (events_.current().type == YAML_SCALAR_EVENT) return read_scalar(true);
    if (events_.current().type == YAML_MAPPING_START_EVENT) return read_mapping(depth);
    if (std::exchange(folds_next_list_, false)) return visitor_.fold([&] { return next_entry(depth + 1); });
    std::vector<Value> items;
    while (events_.next() != YAML_SEQUENCE_END_EVENT) items.push_back(read_node(depth + 1));
    return Value::list(std::move(items));
  }

  Value read_scalar(bool may_be_null) {
    const auto& scalar = events_.current().data.scalar;
    std::string text(reinterpret_cast<const char*>(scalar.value), scalar.length);
    weight_ += static_cast<int64_t>(text.size() / limits::kBytesPerValue);
    if (scalar.style != YAML_PLAIN_SCALAR_STYLE || chars(scalar.tag) == YAML_STR_TAG) {
      return Value::string(std::move(text));
    }
    return may_be_null && spells_null(text) ? Value() : Value::plain(std::move(text));
  }

  Value read_alias(int depth) {
    const std::string name(chars(events_.current().data.alias.anchor));
    const auto found = anchors_.find(name);
    if (found == anchors_.end()) {
      // Not quoted back: it may be a password that starts with a star.
      throw NotYaml(here(), "this alias, which starts with `*`, has no anchor before it",
                    "Define the anchor with `&` above this line, or quote the text.");
    }
    const Anchor& anchor = found->second;
    weight_ += anchor.weight;
    aliased_ += anchor.weight;
    limits::enforce(aliased_, limits::kAliasedValues, "values that aliases stand for", here(),
                    "Nest fewer aliases within each other.");
    reach(depth + anchor.height);
    return anchor.value;
  }

  Value read_key(int depth) {
    const yaml_event_t& event = events_.current();
    if (event.type != YAML_SCALAR_EVENT || event.data.scalar.anchor != nullptr) return read_node(depth + 1);
    return read_scalar(false);  // a key is text even if it is spelled `null`
  }

  Value read_mapping(int depth) {
    const auto first_member = std::ssize(open_members_);
    std::vector<Value> inherited;
    std::optional<std::string> placeholder;
    while (events_.next() != YAML_MAPPING_END_EVENT) {
      const int line = events_.line();
      const Value key = read_key(depth);
      if (key.is_list()) throw NotYaml({*file_, line}, "a list is used as a key", "Quote it, or indent it.");
      folds_next_list_ =
          events_.next() == YAML_SEQUENCE_START_EVENT && visitor_.fold && key.text() == visitor_.folded_key;
      const bool streams = depth == 0 && visitor_.item && key.text() == "items" &&
                           events_.current().type == YAML_SEQUENCE_START_EVENT;
      const bool is_written_here = events_.current().type == YAML_SCALAR_EVENT;
      Value value = streams ? stream_items() : read_node(depth + 1);
      if (!is_written_here || value.is_null()) value.place(file_, line);
      if (key.is_map()) {
        placeholder = key.members().empty() ? "" : key.members().front().key;
      } else if (key.text() != "<<" || key.is_quoted()) {
        open_members_.push_back({key.text(), std::move(value)});
      } else if (value.is_list()) {
        inherited.insert(inherited.end(), value.items().begin(), value.items().end());
      } else {
        inherited.push_back(std::move(value));
      }
    }
    std::vector<Member> members(std::move_iterator(open_members_.begin() + first_member),
                                std::move_iterator(open_members_.end()));
    open_members_.erase(open_members_.begin() + first_member, open_members_.end());
    // To YAML, a template's `{{ name }}` is a map whose key is a map. As text it fails only where it matters.
    if (placeholder) return Value::string("{{ " + *placeholder + " }}");
    refuse_duplicate_keys(members, key_order_);
    if (!inherited.empty()) inherit(members, inherited);
    return Value::map(std::move(members));
  }

  Value stream_items() {
    const Value head = Value::map(open_members_);
    while (std::optional<Value> item = next_entry(2)) visitor_.item(std::move(*item), head);
    return Value::list();
  }

  YamlEvents events_;
  Value::File file_;
  const DocumentVisitor& visitor_;
  std::map<std::string, Anchor> anchors_;
  std::vector<Member> open_members_;  // of all unfinished maps, so that each is allocated once, at its size
  std::vector<size_t> key_order_;
  int64_t values_ = 0;    // in this document or item
  int64_t weight_ = 0;    // of all that was read, with aliases expanded
  int64_t aliased_ = 0;   // the part of that which aliases stand for
  int64_t anchored_ = 0;  // and the part which anchors keep
  int deepest_ = 0;       // within the node being read
  bool folds_next_list_ = false;
};

}  // namespace

void visit_yaml(ByteSource source, const std::string& file, const DocumentVisitor& visitor) {
  TreeBuilder(std::move(source), file, visitor).read_stream();
}

// A pipe cannot be read again to explain an error, so the beginning is kept. No template is longer.
void visit_yaml_file(const std::string& path, const DocumentVisitor& visitor, const ExplainSyntax& explain) {
  constexpr size_t kKept = 2 * limits::kMebibyte;
  InputFile file(path, limits::kManifestBytes);
  std::string beginning;
  const auto bytes = [&](std::span<char> buffer) {
    const size_t count = file.read(buffer);
    beginning.append(buffer.data(), std::min(count, kKept - beginning.size()));
    return count;
  };
  try {
    visit_yaml(bytes, display_name(path), visitor);
  } catch (const NotYaml& error) {
    if (explain) explain(read_as_text(source_of(beginning)), error.where());
    throw;
  }
}

void visit_yaml_text(std::string_view text, const std::string& file, const DocumentVisitor& visitor) {
  visit_yaml(source_of(text), file, visitor);
}

Value parse_yaml(std::string_view text, const std::string& file) {
  Value only;
  const auto keep = [&](Value document) {
    if (!only.is_null()) {
      throw InputError(
          document.where(), "a second document starts here, where one is expected",
          "Keep one scenario in a file. Kubernetes manifests go under `manifests`, or after -f.");
    }
    only = std::move(document);
  };
  visit_yaml_text(text, file, {.document = keep});
  return only;
}

}  // namespace scalerace
