#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace scalerace {

constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";

// Fills a buffer as far as it can, and returns how far: 0 at the end.
using ByteSource = std::function<size_t(std::span<char>)>;

// Bytes as UTF-8 text. ICU decodes those that begin with the byte-order mark of UTF-8, UTF-16 or UTF-32;
// others pass as they are.
class TextStream {
 public:
  explicit TextStream(ByteSource source);
  ~TextStream();

  size_t read(std::span<char> buffer);  // as a ByteSource

 private:
  struct Converter;

  void fetch();

  ByteSource source_;
  std::vector<char> bytes_;
  std::string_view waiting_;  // of those
  std::unique_ptr<Converter> converter_;
};

// Yields bytes that outlive it.
ByteSource source_of(std::string_view bytes);

// With U+FFFD in place of what is no UTF-8.
std::string valid_utf8(std::string_view bytes);

std::string read_all(const ByteSource& source);
// The same through a TextStream.
std::string read_as_text(ByteSource source);

}  // namespace scalerace
