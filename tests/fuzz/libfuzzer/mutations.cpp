#include "tests/fuzz/libfuzzer/mutations.h"

#include <algorithm>
#include <array>

namespace scalerace::fuzz {
namespace {

constexpr std::string_view kDigits = "0123456789";
constexpr std::array kEdges{"0",
                            "0",
                            "1",
                            "2",
                            "3",
                            "7",
                            "-1",
                            "60",
                            "100",
                            "0.001",
                            "9999",
                            "0.000001",
                            "1000000",
                            "2147483647",
                            "2147483648",
                            "1e308",
                            "4294967296",
                            "315360000",
                            "4503599627370496",
                            "9223372036854775807"};

size_t any_line_start(std::string_view text, Random& random) {
  return text.rfind('\n', random.below(text.size() + 1)) + 1;
}

size_t next_line_start(std::string_view text, size_t from) {
  return std::min(text.find('\n', from), text.size() - 1) + 1;
}

}  // namespace

void change_a_number(std::string& text, Random& random) {
  const size_t digit = text.find_first_of(kDigits, random.below(text.size() + 1));
  if (digit == std::string::npos) return;
  const size_t begin = text.find_last_not_of(kDigits, digit) + 1;
  text.replace(begin, text.find_first_not_of(kDigits, digit) - begin, kEdges.at(random.below(kEdges.size())));
}

void drop_a_line(std::string& text, Random& random) {
  const size_t begin = any_line_start(text, random);
  text.erase(begin, next_line_start(text, begin) - begin);
}

void graft_lines(std::string& text, std::string_view other, Random& random) {
  const size_t begin = any_line_start(other, random);
  size_t end = next_line_start(other, begin);
  while (random.below(2) == 0) end = next_line_start(other, end);
  text.insert(any_line_start(text, random), other.substr(begin, end - begin));
}

}  // namespace scalerace::fuzz
