#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "input/value.h"

namespace scalerace {

struct DocumentVisitor {
  // Each document that is not empty.
  std::function<void(Value document)> document;
  // If set, gets the entries of a document's top-level `items` list one at a time, so that a long List is
  // never held whole. `head` has the keys that came before `items`. The document follows, its `items` empty.
  std::function<void(Value item, const Value& head)> item;
  // If set, the last value of a repeated key wins, and this is called with it. Otherwise that is refused.
  std::function<void(const Member& repeated)> duplicate;
  // If set, `entry` gets the entries of each list under `folded_key`, at any depth. After a list's last
  // entry, `fold` gives the value that stands for the list.
  std::string_view folded_key;
  std::function<void(const Value& entry)> entry;
  std::function<Value()> fold;
  // If set, gets each map in a list, with the list's key. A value that it returns stands for the map, and a
  // null drops it. What the map held then does not count towards the document's values.
  std::function<std::optional<Value>(std::string_view list_key, const Value& entry)> condense;
};

// Builds documents from what the YAML or the JSON parser finds, and enforces the limits that they share.
// Throws InputError.
class TreeBuilder {
 public:
  TreeBuilder(const std::string& file, const DocumentVisitor& visitor);

  bool expects_key() const { return !open_.empty() && open_.back().is_map && !open_.back().key; }

  void scalar(Value&& value, int line, std::string_view anchor = {});
  void alias(const std::string& name, int line);
  void open(Value::Kind kind, int line, std::string_view anchor = {});
  void close();

 private:
  enum class Entries : uint8_t { kHeld, kItems, kFolded };

  struct Anchor {
    Value value;
    int64_t weight = 0;
    int height = 0;
  };

  // A value's line, and the counts from before it.
  struct Start {
    int line = 0;
    int64_t weight = 0;
    int64_t anchored = 0;
    int64_t values = 0;
    int deepest = 0;
  };

  // A map or list that is not closed yet.
  struct Open {
    Start start;
    std::string anchor;
    bool is_map = false;

    Entries entries = Entries::kHeld;
    std::vector<Value> items;
    int64_t values_not_anchored = 0;  // before its first entry

    size_t first_member = 0;
    std::optional<Value> key;  // whose value comes next
    int key_line = 0;
    std::vector<Value> inherited;
    std::optional<std::string> placeholder;
  };

  int depth() const { return static_cast<int>(open_.size()); }
  Start begin_value(int line);
  void end_value(Value& value, const Start& start, std::string_view anchor);
  void reach(int depth, int line);
  Entries entries_of_next_list() const;
  std::optional<Value> condensed(const Value& entry) const;
  void add(Value&& value, int line, bool is_scalar_written_here);
  void add_member(Open& map, Value&& value);
  Value finish_map(Open& map);
  void settle_duplicates(std::vector<Member>& members);

  Value::File file_;
  const DocumentVisitor& visitor_;
  std::vector<Open> open_;
  std::vector<Member> open_members_;  // of all open maps, so that each is allocated once, at its size
  std::vector<size_t> key_order_;
  std::map<std::string, Anchor> anchors_;
  Value head_;            // of the List whose items are being read
  int64_t values_ = 0;    // in this document or item
  int64_t weight_ = 0;    // of all that was read, with aliases expanded
  int64_t aliased_ = 0;   // the part of that which aliases stand for
  int64_t anchored_ = 0;  // and the part which anchors keep
  int deepest_ = 0;       // within the value being read
  bool is_folding_ = false;
};

}  // namespace scalerace
