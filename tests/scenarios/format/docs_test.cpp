#include <doctest/doctest.h>

#include <cstdlib>
#include <fstream>

#include "scenarios/format/writer.h"
#include "tests/support/files.h"

namespace scalerace::testing {
namespace {

TEST_CASE("the reference page is up to date") {
  const std::string page = "docs/scenario-reference.md";
  if (std::getenv("SCALERACE_WRITE_DOCS") != nullptr) std::ofstream(page) << scenario_reference();
  const bool is_current = read_file(page) == scenario_reference();
  CHECK_MESSAGE(is_current, "Run this test again with SCALERACE_WRITE_DOCS=1 to regenerate ", page);
}

}  // namespace
}  // namespace scalerace::testing
