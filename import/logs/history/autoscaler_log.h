#pragma once

#include "import/logs/history/actions.h"
#include "import/logs/history/census.h"

namespace scalerace::logs {

Actions read_actions(const Logs& logs, const Census& census);

// Of `NAMESPACE/web-5dc7774b6c-rbsfj`, `web`.
std::string_view owner_of(std::string_view pod);

}  // namespace scalerace::logs
