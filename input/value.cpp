#include "input/value.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "sim/ensure.h"

namespace scalerace {
namespace {

// The children that a value's `content` holds, made its own first if a copy shares them.
template <class Child, class Content>
std::vector<Child>& unshare(const Value& value, Content& content) {
  using Shared = std::shared_ptr<std::vector<Child>>;
  if (content.index() == 0) content = std::make_shared<std::vector<Child>>();
  // Readers add to what the user wrote, which may be of any kind.
  if (!std::holds_alternative<Shared>(content)) {
    ensure(!value.where().file.empty(), "a value is changed as the kind that it is");
    throw InputError(value.where(),
                     fmt::format("this must be a {}", std::is_same_v<Child, Value> ? "list" : "map"),
                     "Check the indentation.");
  }
  Shared& children = std::get<Shared>(content);
  if (children.use_count() > 1) children = std::make_shared<std::vector<Child>>(*children);
  return *children;
}

std::map<std::string_view, const Value*> by_key(const Value& map) {
  std::map<std::string_view, const Value*> index;
  for (const Member& member : map.members()) index.emplace(member.key, &member.value);
  return index;
}

}  // namespace

Value Value::plain(std::string text) {
  Value value;
  value.content_.emplace<std::string>(std::move(text));
  return value;
}

Value Value::string(std::string text) {
  Value value = plain(std::move(text));
  value.quoted_ = true;
  return value;
}

Value Value::integer(int64_t number) { return plain(std::to_string(number)); }
Value Value::real(double number) { return plain(fmt::format("{}", number)); }
Value Value::boolean(bool truth) { return plain(truth ? "true" : "false"); }

Value Value::list(std::vector<Value> items) {
  Value value;
  value.content_.emplace<Items>(std::make_shared<std::vector<Value>>(std::move(items)));
  return value;
}

Value Value::map() { return map({}); }

Value Value::map(std::vector<Member> members) {
  Value value;
  value.content_.emplace<Members>(std::make_shared<std::vector<Member>>(std::move(members)));
  return value;
}

const std::string& Value::text() const {
  static const std::string empty;
  return is_scalar() ? std::get<std::string>(content_) : empty;
}

std::span<const Value> Value::items() const {
  if (!is_list()) return {};
  return *std::get<Items>(content_);
}

std::span<const Member> Value::members() const {
  if (!is_map()) return {};
  return *std::get<Members>(content_);
}

const Value* Value::find(std::string_view key) const {
  for (const Member& member : members()) {
    if (member.key == key) return &member.value;
  }
  return nullptr;
}

const Value& Value::operator[](std::string_view key) const {
  static const Value null;
  const Value* found = find(key);
  return found != nullptr ? *found : null;
}

Value& Value::edit(std::string_view key) {
  std::vector<Member>& own = unshare<Member>(*this, content_);
  const auto found = std::ranges::find(own, key, &Member::key);
  if (found != own.end()) return found->value;
  own.push_back({std::string(key), Value()});
  return own.back().value;
}

Value& Value::edit(size_t position) { return unshare<Value>(*this, content_).at(position); }

Value Value::with(std::string_view key, Value value) const {
  Value copy = *this;
  copy.set(key, std::move(value));
  return copy;
}

void Value::erase(std::string_view key) {
  if (find(key) == nullptr) return;
  std::erase_if(unshare<Member>(*this, content_), [&](const Member& member) { return member.key == key; });
}

void Value::push_back(Value item) { unshare<Value>(*this, content_).push_back(std::move(item)); }

void Value::place(File file, int line) {
  file_ = std::move(file);
  line_ = line;
}

Value Value::placed_at(const Value& source) const {
  Value copy = *this;
  copy.place(source.file_, source.line_);
  return copy;
}

Value Value::placed_at(const Location& where) const {
  Value copy = *this;
  copy.place(std::make_shared<const std::string>(where.file), where.line);
  return copy;
}

bool Value::operator==(const Value& other) const {
  if (kind() != other.kind() || members().size() != other.members().size()) return false;
  if (!is_map()) return text() == other.text() && std::ranges::equal(items(), other.items());
  const auto theirs = by_key(other);
  return std::ranges::all_of(members(), [&](const Member& member) {
    const auto found = theirs.find(member.key);
    return found != theirs.end() && *found->second == member.value;
  });
}

Value merge_patch(const Value& base, const Value& patch) {
  if (!patch.is_map()) return patch;
  auto pending = by_key(patch);
  std::vector<Member> merged;
  for (const Member& member : base.members()) {
    const auto change = pending.extract(member.key);
    if (change.empty()) {
      merged.push_back(member);
    } else if (!change.mapped()->is_null()) {
      merged.push_back({member.key, merge_patch(member.value, *change.mapped())});
    }
  }
  for (const Member& member : patch.members()) {
    if (member.value.is_null() || !pending.contains(member.key)) continue;
    merged.push_back({member.key, merge_patch(Value(), member.value)});
  }
  return Value::map(std::move(merged)).placed_at(patch.has_place() ? patch : base);
}

}  // namespace scalerace
