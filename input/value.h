#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "input/input_error.h"

namespace scalerace {

struct Member;

// A node of a YAML or JSON document, which knows its file and line. Scalars stay as they were written, so
// `1.30` keeps its zero. A copy is cheap: it shares its children until one side is changed.
class Value {
 public:
  enum class Kind : uint8_t { kNull, kScalar, kList, kMap };
  using File = std::shared_ptr<const std::string>;

  Value() = default;
  static Value string(std::string text);  // text, even if it looks like a number
  static Value plain(std::string text);   // as if written without quotes
  static Value integer(int64_t number);
  static Value real(double number);
  static Value boolean(bool truth);
  static Value list(std::vector<Value> items = {});
  static Value map();
  static Value map(std::vector<Member> members);  // whose keys differ

  Kind kind() const { return static_cast<Kind>(content_.index()); }
  bool is_null() const { return kind() == Kind::kNull; }
  bool is_scalar() const { return kind() == Kind::kScalar; }
  bool is_list() const { return kind() == Kind::kList; }
  bool is_map() const { return kind() == Kind::kMap; }
  bool is_quoted() const { return quoted_; }

  // Each is empty for a value of another kind; scalars.h has the readers that refuse one.
  const std::string& text() const;
  std::span<const Value> items() const;
  std::span<const Member> members() const;  // in the order written

  const Value* find(std::string_view key) const;
  // Null if there is no such key, so that lookups chain: `pod["spec"]["nodeName"]`.
  const Value& operator[](std::string_view key) const;

  // A null turns into a map or a list as these need. The references last until the next change.
  Value& edit(std::string_view key);  // adds a null if the key is missing
  Value& edit(size_t position);
  void set(std::string_view key, Value value) { edit(key) = std::move(value); }
  Value with(std::string_view key, Value value) const;  // a copy in which that is set
  void erase(std::string_view key);
  void push_back(Value item);

  // A map or list in a map has the line of its key. One built in code has no place until it is given one.
  Location where() const { return {file_ ? *file_ : std::string(), line_}; }
  bool has_place() const { return file_ != nullptr; }
  void place(File file, int line);
  Value placed_at(const Value& source) const;
  Value placed_at(const Location& where) const;

  // By content: places, quotes and the order of keys do not count.
  bool operator==(const Value& other) const;

 private:
  using Items = std::shared_ptr<std::vector<Value>>;
  using Members = std::shared_ptr<std::vector<Member>>;

  std::variant<std::monostate, std::string, Items, Members> content_;
  File file_;
  int line_ = 0;
  bool quoted_ = false;
};

struct Member {
  std::string key;
  Value value;
};

// A JSON merge patch (RFC 7386): maps merge key by key, a null removes, and anything else replaces.
Value merge_patch(const Value& base, const Value& patch);

}  // namespace scalerace
