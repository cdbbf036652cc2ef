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
};

struct FlagSet {
  std::string_view path;  // of what is ignored
  std::vector<ProgramFlags> programs;
  // Real flags beside the modelled ones, and why they are ignored here.
  std::vector<std::string_view> (*real_flags)();
  std::string_view why_ignored = "the flag is not modelled";
};

// A map of real flag names.
Binding flags(FlagSet set);

// The flags of `written` whose values are not those of `baseline`.
Value changed_flags(const Value& written, const Value& baseline);

// real_flags.cpp
std::vector<std::string_view> real_autoscaler_flags();
std::vector<std::string_view> real_mcm_flags();
std::vector<std::string_view> real_controller_manager_flags();

}  // namespace scalerace::fields
