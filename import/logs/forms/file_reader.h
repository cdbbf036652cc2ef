#pragma once

#include <string>

#include "import/logs/forms/log_stream.h"
#include "import/logs/logs.h"
#include "import/logs/messages/matcher.h"

namespace scalerace::logs {

constexpr const char* kFormsRead =
    "These are read, gzipped or not: klog text and JSON, kubectl logs, container runtime files (CRI, "
    "Docker), "
    "Plutono, CloudWatch (JSON, CSV) and Loki exports, and Kubernetes events (JSON, YAML, table).";

// Adds a file's summary, its unread lines and its facts, still with the clocks that it has them in.
// Throws NotALog if it has lines, and none of them is in a known form.
void read_log_file(const std::string& path, const Matcher& matcher, Logs& logs);

}  // namespace scalerace::logs
