#include "input/text_stream.h"

#include <unicode/ucnv.h>
#include <unicode/unistr.h>

#include <array>
#include <utility>

#include "sim/ensure.h"

namespace scalerace {
namespace {

constexpr size_t kDecodedAtOnce = size_t{1} << 16U;

// ICU also names encodings that it cannot open, and UTF-7, whose mark is plain text.
bool is_decoded(std::string_view encoding) {
  return encoding == "UTF-8" || encoding.starts_with("UTF-16") || encoding.starts_with("UTF-32");
}

}  // namespace

// What is no character of the encoding becomes U+FFFD.
struct TextStream::Converter {
  explicit Converter(const char* encoding)
      : from(ucnv_open(encoding, &status)), to(ucnv_open("UTF-8", &status)) {}

  // Moves on both. Without bytes, it gives out what it still holds.
  void convert(std::string_view& bytes, std::span<char>& room) {
    const char* in = bytes.data();
    char* out = room.data();
    ucnv_convertEx(to.getAlias(), from.getAlias(), &out, out + room.size(), &in, in + bytes.size(),
                   pivot.data(), &pivot_read, &pivot_written, pivot.data() + pivot.size(), false,
                   static_cast<UBool>(bytes.empty()), &status);
    if (status == U_BUFFER_OVERFLOW_ERROR) status = U_ZERO_ERROR;
    ensure(U_SUCCESS(status), "ICU converts from an encoding that it has named");
    bytes.remove_prefix(static_cast<size_t>(in - bytes.data()));
    room = room.subspan(static_cast<size_t>(out - room.data()));
  }

  UErrorCode status = U_ZERO_ERROR;
  icu::LocalUConverterPointer from;
  icu::LocalUConverterPointer to;
  std::array<UChar, 4096> pivot{};
  UChar* pivot_read = pivot.data();
  UChar* pivot_written = pivot.data();
};

TextStream::TextStream(ByteSource source) : source_(std::move(source)), bytes_(kDecodedAtOnce) {
  fetch();
  int32_t mark_length = 0;
  UErrorCode status = U_ZERO_ERROR;
  const char* encoding = ucnv_detectUnicodeSignature(waiting_.data(), static_cast<int32_t>(waiting_.size()),
                                                     &mark_length, &status);
  if (encoding == nullptr || !is_decoded(encoding)) return;
  converter_ = std::make_unique<Converter>(encoding);
  waiting_.remove_prefix(static_cast<size_t>(mark_length));
}

TextStream::~TextStream() = default;

void TextStream::fetch() { waiting_ = {bytes_.data(), source_(bytes_)}; }

size_t TextStream::read(std::span<char> buffer) {
  if (!converter_) {
    const size_t count = waiting_.copy(buffer.data(), buffer.size());
    waiting_.remove_prefix(count);
    return count == buffer.size() ? count : count + source_(buffer.subspan(count));
  }
  std::span<char> room = buffer;
  for (bool ended = false; !room.empty() && !ended;) {
    if (waiting_.empty()) fetch();
    ended = waiting_.empty();
    converter_->convert(waiting_, room);
  }
  return buffer.size() - room.size();
}

ByteSource source_of(std::string_view bytes) {
  return [bytes](std::span<char> buffer) mutable {
    const size_t count = bytes.copy(buffer.data(), buffer.size());
    bytes.remove_prefix(count);
    return count;
  };
}

std::string valid_utf8(std::string_view bytes) {
  std::string text;
  return icu::UnicodeString::fromUTF8(bytes).toUTF8String(text);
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
