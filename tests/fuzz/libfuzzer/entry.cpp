// libFuzzer's hooks. $FUZZ_TARGET names the target, and inputs that throw are saved in $FUZZ_FAULTS.

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <fstream>

#include "input/input_error.h"
#include "tests/fuzz/libfuzzer/mutations.h"
#include "tests/fuzz/targets.h"

namespace scalerace::fuzz {
namespace {

std::string_view text_of(const uint8_t* data, size_t size) {
  return {reinterpret_cast<const char*>(data), size};
}

size_t copy_out(std::string_view text, uint8_t* data, size_t most) {
  return text.copy(reinterpret_cast<char*>(data), most);
}

const Target& chosen_target() {
  const char* name = std::getenv("FUZZ_TARGET");
  const auto* target = std::ranges::find(kTargets, name != nullptr ? name : "", &Target::name);
  if (target != kTargets.end()) return *target;
  fmt::print(stderr, "Set FUZZ_TARGET to a name from tests/fuzz/targets.h.\n");
  std::exit(2);
}

// Keeps the shortest input for each message, less its names and numbers, so that the search can go on.
void keep_fault(std::string_view input, std::string_view message) {
  std::string kind;
  bool quoted = false;
  for (const char letter : message.substr(0, 200)) {
    if (letter == '`') quoted = !quoted;
    if (!quoted && letter >= 'a' && letter <= 'z') kind += letter;
  }
  const char* folder = std::getenv("FUZZ_FAULTS");
  const auto path = std::filesystem::path(folder != nullptr ? folder : ".") /
                    fmt::format("threw-{:08x}", static_cast<uint32_t>(Random(0).stream(kind).next()));
  if (exists(path) && file_size(path) < input.size()) return;
  std::ofstream(path, std::ios::binary) << input;
  fmt::print(stderr, "FAULT {}: {}\n", path.string(), message);
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming)
extern "C" {

size_t LLVMFuzzerMutate(uint8_t* data, size_t size, size_t most);

int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  static const Target& target = chosen_target();
  try {
    target.run(text_of(data, size));
  } catch (const InputError&) {
    return 0;
  } catch (const std::exception& fault) {
    keep_fault(text_of(data, size), fault.what());
    return -1;
  }
  return 0;
}

size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t most, unsigned seed) {
  Random random(seed);
  const uint64_t choice = random.below(8);
  if (choice < 4) return LLVMFuzzerMutate(data, size, most);
  std::string text(text_of(data, size));
  (choice == 4 ? drop_a_line : change_a_number)(text, random);
  return copy_out(text, data, most);
}

size_t LLVMFuzzerCustomCrossOver(const uint8_t* data, size_t size, const uint8_t* other, size_t other_size,
                                 uint8_t* out, size_t most, unsigned seed) {
  Random random(seed);
  std::string text(text_of(data, size));
  graft_lines(text, text_of(other, other_size), random);
  return copy_out(text, out, most);
}
}
// NOLINTEND(readability-identifier-naming)

}  // namespace scalerace::fuzz
