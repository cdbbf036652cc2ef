#pragma once

#include <string>
#include <vector>

#include "sim/time.h"

namespace scalerace::reports {

struct JunitCase {
  std::string name;
  std::string file{};
  Duration simulated{};                 // no result may depend on the wall clock
  std::vector<std::string> failures{};  // lines; the first is the message
  std::string skipped{};                // why, if it was
  std::string output{};
};

struct JunitSuite {
  std::string name;
  std::vector<JunitCase> cases{};
};

std::string to_junit(const std::vector<JunitSuite>& suites);

}  // namespace scalerace::reports
