#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace scalerace {

constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";

// Fills a buffer as far as it can, and returns how far: 0 at the end.
using ByteSource = std::function<size_t(std::span<char>)>;

// Bytes as UTF-8 text without a byte-order mark. After the mark of UTF-16 they are converted; all others pass
// as they are.
class TextStream {
 public:
  explicit TextStream(ByteSource source);
  TextStream(const TextStream&) = delete;

  size_t read(std::span<char> buffer);  // as a ByteSource

 private:
  bool decode_more();  // false at the end

  ByteSource source_;
  const char* utf16_ = nullptr;  // iconv's name for the encoding
  std::string undecoded_;
  std::string text_;
  std::string_view waiting_;  // the part of `text_` that is not read yet
};

// Yields bytes that outlive it.
ByteSource source_of(std::string_view bytes);

// With U+FFFD in place of what is no UTF-8.
std::string valid_utf8(std::string_view bytes);

std::string read_all(const ByteSource& source);
// The same through a TextStream.
std::string read_as_text(ByteSource source);

}  // namespace scalerace
