#include "input/text_stream.h"

#include <doctest/doctest.h>

namespace scalerace::testing {
namespace {

std::string read_in_pieces(std::string_view bytes, size_t size) {
  TextStream stream(source_of(bytes));
  std::string text;
  std::vector<char> piece(size);
  while (const size_t count = stream.read(piece)) text.append(piece.data(), count);
  return text;
}

TEST_CASE("a byte-order mark names the encoding, wherever the buffers end") {
  using namespace std::string_literals;
  std::string text;
  std::string little = "\xff\xfe";
  std::string big = "\xfe\xff";
  while (text.size() < 100'000) {
    text += "a\u00b5\U0001f600";
    little += "a\0\xb5\0\x3d\xd8\x00\xde"s;
    big += "\0a\0\xb5\xd8\x3d\xde\x00"s;
  }
  for (const std::string& bytes : {text, "\ufeff" + text, little, big}) {
    for (const size_t size : {3U, 4099U, 1U << 20U}) {
      const bool is_alike = read_in_pieces(bytes, size) == text;
      CHECK(is_alike);
    }
  }
}

TEST_CASE("the marks of UTF-EBCDIC, UTF-7, SCSU and BOCU-1 are only bytes") {
  for (const char* bytes : {"\xdd\x73\x66\x73 a", "+/v8 a", "\x0e\xfe\xff a", "\xfb\xee\x28 a"}) {
    CHECK(read_as_text(source_of(bytes)) == bytes);
  }
}

TEST_CASE("bytes without a mark pass unchanged, and a character that is cut is replaced") {
  CHECK(read_as_text(source_of({"\xff\xfe\x3d\xd8z\0", 6})) == "\ufffdz");
  CHECK(valid_utf8("caf\xe9 \u00b5") == "caf\ufffd \u00b5");
  CHECK(read_as_text(source_of("")).empty());
  CHECK(read_as_text(source_of("\xff\xfe")).empty());
  CHECK(read_as_text(source_of("caf\xe9")) == "caf\xe9");
  CHECK(read_as_text(source_of({"\xff\xfe"
                                "1\0002",
                                5})) == "1\ufffd");
}

}  // namespace
}  // namespace scalerace::testing
