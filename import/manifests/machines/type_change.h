#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "input/note.h"
#include "input/value.h"
#include "scenarios/format/expectation.h"

// What in a group's entry holds only for one machine type.
namespace scalerace::manifests {

// The labels that name the type or its architecture.
bool is_label_of_type(std::string_view key);

// `document` is `written` after override_and_expand. From each group whose `machineType` the overrides
// change, this removes the price, size and labels that were written for the old type. What the overrides set
// stays. Returns the assumptions to report.
std::vector<Note> follow_changed_types(const Value& written, const std::vector<Override>& overrides,
                                       Value& document);

// The overrides that take back the price and size which `fixed` gives to a group whose `machineType` is
// among the `varied`. As plain overrides, they give the same run when they are passed to `--set`.
std::vector<Override> resets_for_varied_types(const Value& written, const std::vector<Override>& fixed,
                                              const std::vector<Override>& varied);

}  // namespace scalerace::manifests
