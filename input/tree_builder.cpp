#include "input/tree_builder.h"

#include <fmt/core.h>

#include <algorithm>
#include <iterator>
#include <numeric>
#include <set>
#include <utility>

#include "input/input_error.h"
#include "input/limits.h"
#include "input/suggest.h"

namespace scalerace {
namespace {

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

// Two objects without `---` or `-` between them look like one with repeated keys. The first would be lost.
bool joins_two_objects(const Member& repeated, bool is_document) {
  if (repeated.key == "metadata") return repeated.value.find("name") != nullptr;
  return is_document && (repeated.key == "kind" || repeated.key == "items");
}

}  // namespace

TreeBuilder::TreeBuilder(const std::string& file, const DocumentVisitor& visitor)
    : file_(std::make_shared<const std::string>(file)), visitor_(visitor) {}

void TreeBuilder::scalar(Value&& value, int line, std::string_view anchor) {
  const auto text_weight = static_cast<int64_t>(value.text().size() / limits::kBytesPerValue);
  if (expects_key() && anchor.empty()) {
    weight_ += text_weight;
  } else {
    const Start start = begin_value(line);
    weight_ += text_weight;
    end_value(value, start, anchor);
  }
  add(std::move(value), line, true);
}

void TreeBuilder::alias(const std::string& name, int line) {
  const auto found = anchors_.find(name);
  if (found == anchors_.end()) {
    // Not quoted back: it may be a password that starts with a star.
    throw NotYaml({*file_, line}, "this alias, which starts with `*`, has no anchor before it",
                  "Define the anchor with `&` above this line, or quote the text.");
  }
  const Anchor& anchor = found->second;
  weight_ += anchor.weight;
  aliased_ += anchor.weight;
  limits::enforce(aliased_, limits::kAliasedValues, "values that aliases stand for", {*file_, line},
                  "Nest fewer aliases within each other.");
  reach(depth() + anchor.height, line);
  add(Value(anchor.value), line, false);
}

void TreeBuilder::open(Value::Kind kind, int line, std::string_view anchor) {
  const Entries entries = kind == Value::Kind::kList ? entries_of_next_list() : Entries::kHeld;
  if (entries == Entries::kItems) head_ = Value::map(open_members_);
  if (entries == Entries::kFolded) is_folding_ = true;
  const Start start = begin_value(line);
  Open& opened = open_.emplace_back();
  opened.start = start;
  opened.anchor = anchor;
  opened.is_map = kind == Value::Kind::kMap;
  opened.entries = entries;
  opened.values_not_anchored = values_ - anchored_;
  opened.first_member = open_members_.size();
}

void TreeBuilder::close() {
  Open& last = open_.back();
  Value value;
  if (last.entries == Entries::kFolded) {
    value = visitor_.fold();
    is_folding_ = false;
  } else {
    value = last.is_map ? finish_map(last) : Value::list(std::move(last.items));
  }
  const Start start = last.start;
  // A list that is not held has nothing for an alias to repeat.
  const std::string anchor = last.entries == Entries::kHeld ? std::move(last.anchor) : std::string();
  open_.pop_back();
  end_value(value, start, anchor);
  std::optional<Value> rest = condensed(value);
  if (!rest) return add(std::move(value), start.line, false);
  values_ = start.values + anchored_ - start.anchored;
  if (!rest->is_null()) add(std::move(*rest), start.line, false);
}

std::optional<Value> TreeBuilder::condensed(const Value& entry) const {
  if (!visitor_.condense || !entry.is_map() || depth() < 2 || open_.back().is_map) return std::nullopt;
  const std::optional<Value>& key = open_[open_.size() - 2].key;
  return key ? visitor_.condense(key->text(), entry) : std::nullopt;
}

TreeBuilder::Start TreeBuilder::begin_value(int line) {
  if (++values_ > limits::kDocumentValues) {
    limits::enforce(values_, limits::kDocumentValues, "values in one document", {*file_, line},
                    visitor_.condense
                        ? "Split the document. Of a Terraform plan, give `jq 'del(.configuration, .checks)'`."
                        : "Split the document. In a scenario, use `copies`, `every` or series files.");
  }
  const Start start{line, weight_++, anchored_, values_ - 1, std::exchange(deepest_, 0)};
  reach(depth(), line);
  return start;
}

void TreeBuilder::end_value(Value& value, const Start& start, std::string_view anchor) {
  value.place(file_, start.line);
  if (!anchor.empty()) {
    anchors_[std::string(anchor)] = {value, weight_ - start.weight, deepest_ - depth()};
    anchored_ = start.anchored + weight_ - start.weight;
  }
  deepest_ = std::max(deepest_, start.deepest);
}

void TreeBuilder::reach(int depth, int line) {
  deepest_ = std::max(deepest_, depth);
  if (depth <= limits::kNesting) return;
  limits::enforce(depth, limits::kNesting, "depth of nesting", {*file_, line},
                  "Look for brackets that never close.");
}

TreeBuilder::Entries TreeBuilder::entries_of_next_list() const {
  if (open_.empty()) return Entries::kHeld;
  const std::optional<Value>& key = open_.back().key;
  if (!key) return Entries::kHeld;
  if (visitor_.item && depth() == 1 && key->text() == "items") return Entries::kItems;
  return visitor_.fold && !is_folding_ && key->text() == visitor_.folded_key ? Entries::kFolded
                                                                             : Entries::kHeld;
}

void TreeBuilder::add(Value&& value, int line, bool is_scalar_written_here) {
  if (open_.empty()) {
    anchors_.clear();
    values_ = 0;
    if (!value.is_null()) visitor_.document(std::move(value));
    return;
  }
  Open& parent = open_.back();
  if (expects_key()) {
    if (value.is_list()) throw NotYaml({*file_, line}, "a list is used as a key", "Quote it, or indent it.");
    parent.key = std::move(value);
    parent.key_line = line;
  } else if (parent.is_map) {
    if (!is_scalar_written_here || value.is_null()) value.place(file_, parent.key_line);
    add_member(parent, std::move(value));
  } else if (parent.entries == Entries::kHeld) {
    parent.items.push_back(std::move(value));
  } else {
    // Of an entry that is not held, only what anchors keep counts towards the document's values.
    values_ = parent.values_not_anchored + anchored_;
    if (parent.entries == Entries::kItems) return visitor_.item(std::move(value), head_);
    visitor_.entry(value);
  }
}

void TreeBuilder::add_member(Open& map, Value&& value) {
  if (!map.key) return;
  const Value& key = *map.key;
  if (key.is_map()) {
    map.placeholder = key.members().empty() ? "" : key.members().front().key;
  } else if (key.is_quoted() || key.text() != "<<") {
    open_members_.push_back({key.text(), std::move(value)});
  } else if (value.is_list()) {
    map.inherited.insert(map.inherited.end(), value.items().begin(), value.items().end());
  } else {
    map.inherited.push_back(std::move(value));
  }
  map.key.reset();
}

Value TreeBuilder::finish_map(Open& map) {
  const auto first = open_members_.begin() + static_cast<ptrdiff_t>(map.first_member);
  std::vector<Member> members(std::make_move_iterator(first), std::make_move_iterator(open_members_.end()));
  open_members_.erase(first, open_members_.end());
  // To YAML, a template's `{{ name }}` is a map whose key is a map. As text it fails only where it matters.
  if (map.placeholder) return Value::string("{{ " + *map.placeholder + " }}");
  if (members.size() > 1) settle_duplicates(members);
  if (!map.inherited.empty()) inherit(members, map.inherited);
  return Value::map(std::move(members));
}

void TreeBuilder::settle_duplicates(std::vector<Member>& members) {
  key_order_.resize(members.size());
  std::iota(key_order_.begin(), key_order_.end(), 0);
  std::ranges::sort(key_order_, {},
                    [&](size_t at) { return std::pair(std::string_view(members[at].key), at); });
  std::vector<bool> replaced;
  for (size_t index = 1; index < key_order_.size(); ++index) {
    const Member& earlier = members[key_order_[index - 1]];
    const Member& later = members[key_order_[index]];
    if (earlier.key != later.key) continue;
    const bool is_document = depth() == 1;
    if (!visitor_.duplicate ||
        (joins_two_objects(earlier, is_document) && joins_two_objects(later, is_document))) {
      throw NotYaml(later.value.where(),
                    fmt::format("duplicate key {}, first on line {}", backticked(later.key),
                                earlier.value.where().line),
                    "Keep one of the two. Between documents, put a line of `---`.");
    }
    visitor_.duplicate(later);
    replaced.resize(members.size());
    replaced[key_order_[index - 1]] = true;
  }
  if (replaced.empty()) return;
  std::vector<Member> kept;
  for (size_t index = 0; index < members.size(); ++index) {
    if (!replaced[index]) kept.push_back(std::move(members[index]));
  }
  members = std::move(kept);
}

}  // namespace scalerace
