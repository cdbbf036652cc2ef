#pragma once

#include <string>
#include <string_view>

namespace scalerace::logs {

// Without the colours of a terminal and the no-break spaces of a dashboard: `text` itself, or a copy in
// `room`.
std::string_view plain_text(std::string_view text, std::string& room);

// Whether JSON spells either of those as an escape.
bool has_unplain_escape(std::string_view json);

}  // namespace scalerace::logs
