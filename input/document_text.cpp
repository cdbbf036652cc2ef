#include "input/document_text.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "input/input_error.h"
#include "input/limits.h"

namespace scalerace {

DocumentText::DocumentText(ByteSource source, std::string file)
    : text_(std::move(source)), file_(std::move(file)) {
  setg(buffer_.data(), buffer_.data(), buffer_.data());
}

int DocumentText::line() {
  const std::string_view read(eback() + counted_, gptr());
  if (read.empty()) return line_;
  if (last_ == '\n') ++line_;
  for (size_t at = read.find('\n'); at < read.size() - 1; at = read.find('\n', at + 1)) ++line_;
  last_ = read.back();
  counted_ += read.size();
  return line_;
}

std::string_view DocumentText::ahead(size_t bytes) {
  constexpr size_t kReadAtOnce = size_t{1} << 14U;
  if (!ended_ && std::cmp_less(egptr() - gptr(), bytes)) {
    line();
    buffer_.erase(0, std::exchange(counted_, 0));
    // Twice as much, so that many short documents do not each move the buffer.
    while (!ended_ && buffer_.size() < 2 * bytes) {
      const size_t kept = buffer_.size();
      buffer_.resize(kept + kReadAtOnce);
      buffer_.resize(kept + text_.read(std::span(buffer_).subspan(kept)));
      ended_ = buffer_.size() == kept;
    }
    setg(buffer_.data(), buffer_.data(), buffer_.data() + buffer_.size());
  }
  return {gptr(), egptr()};
}

size_t DocumentText::read_to_next_file(std::span<char> buffer) {
  const size_t wanted = buffer.size() + kByteOrderMark.size();
  const std::string_view text = ahead(wanted).substr(0, wanted);
  if (text.starts_with(kByteOrderMark) && next_line() > line()) return 0;
  const size_t count = text.copy(buffer.data(), std::min(buffer.size(), text.find(kByteOrderMark, 1)));
  skip(count);
  return count;
}

void DocumentText::count_pending(size_t bytes, int line) {
  bytes_without_progress_ += bytes;
  if (bytes_without_progress_ <= limits::kYamlTokenBytes) return;
  throw InputError({file_, line},
                   fmt::format("one value or comment is above the limit of {} MiB",
                               limits::kYamlTokenBytes / limits::kMebibyte),
                   "Check that this is YAML or JSON, and that every quote is closed.");
}

DocumentText::int_type DocumentText::underflow() {
  const std::string_view text = ahead(1);
  count_pending(text.size(), line());
  return text.empty() ? traits_type::eof() : traits_type::to_int_type(text.front());
}

}  // namespace scalerace
