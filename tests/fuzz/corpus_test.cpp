#include <doctest/doctest.h>

#include <filesystem>

#include "tests/fuzz/targets.h"
#include "tests/support/files.h"
#include "tests/support/refusal.h"

namespace scalerace::fuzz {
namespace {

// corpus/TARGET/accepted and corpus/TARGET/refused hold first inputs, and those that once found a fault.
void replay(const Target& target, std::string_view outcome) {
  const auto folder = std::filesystem::path("tests/fuzz/corpus") / target.name / outcome;
  for (const std::filesystem::path& file : std::filesystem::directory_iterator(folder)) {
    const std::string name = file.string();
    CAPTURE(name);
    const doctest::String said = testing::refusal_of([&] { target.run(testing::read_file(file)); });
    CHECK_MESSAGE((said == "accepted") == (outcome == "accepted"), said);
  }
}

TEST_CASE("each input of the corpus is accepted or refused as its folder says, with no fault") {
  for (const Target& target : kTargets) {
    replay(target, "accepted");
    replay(target, "refused");
  }
}

}  // namespace
}  // namespace scalerace::fuzz
