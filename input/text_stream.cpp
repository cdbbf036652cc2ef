#include "input/text_stream.h"

#include <iconv.h>

#include <algorithm>
#include <cerrno>
#include <utility>

#include "input/text.h"
#include "sim/ensure.h"

namespace scalerace {
namespace {

constexpr size_t kDecodedAtOnce = size_t{1} << 16U;

// Converts to UTF-8, with U+FFFD for each unit that is no character. Unless these are the last bytes, a
// character that is cut at their end stays in `bytes`.
std::string to_utf8(const char* encoding, size_t unit, std::string& bytes, bool are_last) {
  constexpr std::string_view kReplacement = "\ufffd";
  iconv_t converter = iconv_open("UTF-8", encoding);
  ensure(reinterpret_cast<intptr_t>(converter) != -1, "the C library converts from UTF-8 and UTF-16");
  std::string text(kReplacement.size() * bytes.size(), '\0');
  char* in = bytes.data();
  char* out = text.data();
  size_t left = bytes.size();
  size_t room = text.size();
  while (iconv(converter, &in, &left, &out, &room) == static_cast<size_t>(-1) &&
         (errno != EINVAL || are_last)) {
    out += kReplacement.copy(out, room);
    room -= kReplacement.size();
    in += std::min(unit, left);
    left -= std::min(unit, left);
  }
  iconv_close(converter);
  bytes.erase(0, bytes.size() - left);
  text.resize(text.size() - room);
  return text;
}

}  // namespace

TextStream::TextStream(ByteSource source) : source_(std::move(source)), text_(kByteOrderMark.size(), '\0') {
  text_.resize(source_(text_));
  waiting_ = text_;
  if (take(waiting_, kByteOrderMark)) return;
  if (take(waiting_, "\xff\xfe")) {
    utf16_ = "UTF-16LE";
  } else if (take(waiting_, "\xfe\xff")) {
    utf16_ = "UTF-16BE";
  }
  if (utf16_ != nullptr) undecoded_ = std::exchange(waiting_, {});
}

bool TextStream::decode_more() {
  const size_t kept = undecoded_.size();
  undecoded_.resize(kept + kDecodedAtOnce);
  undecoded_.resize(kept + source_(std::span(undecoded_).subspan(kept)));
  if (undecoded_.empty()) return false;
  text_ = to_utf8(utf16_, 2, undecoded_, undecoded_.size() == kept);
  waiting_ = text_;
  return true;
}

size_t TextStream::read(std::span<char> buffer) {
  size_t count = 0;
  do {
    const size_t copied = waiting_.copy(buffer.data() + count, buffer.size() - count);
    waiting_.remove_prefix(copied);
    count += copied;
    if (count == buffer.size()) return count;
  } while (utf16_ != nullptr && decode_more());
  return utf16_ != nullptr ? count : count + source_(buffer.subspan(count));
}

ByteSource source_of(std::string_view bytes) {
  return [bytes](std::span<char> buffer) mutable {
    const size_t count = bytes.copy(buffer.data(), buffer.size());
    bytes.remove_prefix(count);
    return count;
  };
}

std::string valid_utf8(std::string_view bytes) {
  std::string text(bytes);
  const bool is_ascii =
      std::ranges::all_of(bytes, [](char byte) { return static_cast<signed char>(byte) >= 0; });
  return is_ascii ? text : to_utf8("UTF-8", 1, text, true);
}

std::string read_all(const ByteSource& source) {
  std::vector<char> buffer(kDecodedAtOnce);
  std::string bytes;
  while (const size_t count = source(buffer)) bytes.append(buffer.data(), count);
  return bytes;
}

std::string read_as_text(ByteSource source) {
  TextStream stream(std::move(source));
  return read_all([&](std::span<char> buffer) { return stream.read(buffer); });
}

}  // namespace scalerace
