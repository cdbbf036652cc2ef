#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "input/fields/binding.h"
#include "sim/setting.h"

namespace scalerace::fields {

// The modelled flags of one program.
struct ProgramFlags {
  std::string_view program;  // for messages
  const Version* version;    // which is read before the flags are
  SettingList settings;
  std::string_view
      other_flags;  // the real ones that are not in `settings`, with spaces between, to tell them from typos
};

struct FlagSet {
  std::string_view path;  // of what is ignored
  std::vector<ProgramFlags> programs;
  std::string_view why_ignored = "the flag is not modelled";
};

// A map of real flag names.
Binding flags(FlagSet set);

// The names of these settings, with a space after each.
std::string names_of(const SettingList& settings);

// The flags of `written` whose values are not those of `baseline`.
Value changed_flags(const Value& written, const Value& baseline);

}  // namespace scalerace::fields
