#pragma once

#include "import/manifests/notes.h"

// A resource's attributes. What Terraform marks as sensitive or unknown is *hidden*: one of two texts stands
// in its place from the moment that it is read, so no later step can print it.
namespace scalerace::manifests::terraform {

constexpr std::string_view kSensitive = "<sensitive>";
constexpr std::string_view kUnknown = "<known after apply>";

bool is_hidden(const Value& value);
// The first hidden value at any depth, else a null.
Value first_hidden(const Value& value);
// `is sensitive` or `is known only after apply`
std::string_view why_hidden(const Value& hidden);

// Puts `stand_in` wherever `marks`, which has the value's shape, holds `true`.
Value hide_marked(const Value& value, const Value& marks, std::string_view stand_in);
// Hides the sensitive value at a path of keys and positions.
Value hide_at(const Value& value, std::span<const Value> path);

// Follows a path such as `scaling_config.min_size` through blocks, which are lists of one. If a block on the
// way is hidden, so is the result.
Value attribute_at(const Value& values, std::string_view path);
// The same, but a null if it is hidden or the empty text, which a state has for "not set".
Value known_at(const Value& values, std::string_view path);

// Reads the attributes of one group or cluster, and states an assumption for each that is hidden. `instead`
// ends the sentence "`PATH` is sensitive, so ...".
class Attributes {
 public:
  Attributes(Value values, std::string subject, Notes& notes)
      : values_(std::move(values)), subject_(std::move(subject)), notes_(notes) {}

  const Value& values() const { return values_; }
  // The same reader for one of the blocks.
  Attributes of(const Value& block) const { return {block, subject_, notes_}; }

  // A null if it is hidden or not set.
  Value get(std::string_view path, std::string_view instead) const;
  std::optional<int> count(std::string_view path, std::string_view instead) const;
  // A list or map, less the entries that hold anything hidden.
  Value entries(std::string_view path) const;

  void assume(std::string sentence) const { notes_.assumptions.add_about(subject_, std::move(sentence)); }
  // Lists it as ignored, if it is set and switched on.
  void report(std::string_view path, const std::string& name, const char* why = "not modelled") const;

 private:
  Value values_;
  std::string subject_;
  Notes& notes_;
};

}  // namespace scalerace::manifests::terraform
