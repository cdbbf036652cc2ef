#include "import/logs/forms/log_file.h"

#define ZLIB_CONST
#include <zlib.h>

#include <cstdint>
#include <new>

#include "input/input_error.h"
#include "input/text.h"

namespace scalerace::logs {

void LogFile::End::operator()(z_stream_s* stream) const {
  inflateEnd(stream);
  std::default_delete<z_stream>()(stream);
}

LogFile::LogFile(const std::string& path) : name_(display_name(path)), file_(open_input(path, SIZE_MAX)) {
  start_next_part();
}

// Adds to what is waiting. False at the end of the file.
bool LogFile::fetch() {
  constexpr size_t kReadAtOnce = size_t{1} << 14U;
  const size_t kept = waiting_.size();
  bytes_.erase(0, bytes_.size() - kept);
  bytes_.resize(kept + kReadAtOnce);
  bytes_.resize(kept + file_(std::span(bytes_).subspan(kept)));
  waiting_ = bytes_;
  return bytes_.size() > kept;
}

// zlib's gzread would drop whatever follows the last member.
void LogFile::start_next_part() {
  // Some tools pad a member with zeros.
  do {
    if (member_) take_while(waiting_, [](char byte) { return byte == 0; });
  } while (waiting_.size() < 2 && fetch());
  member_.reset();
  if (!waiting_.starts_with("\x1f\x8b")) return;
  constexpr int kGzipOnly = 16;
  member_.reset(std::make_unique<z_stream>().release());
  if (inflateInit2(member_.get(), MAX_WBITS + kGzipOnly) != Z_OK) throw std::bad_alloc();
}

size_t LogFile::unpack(std::span<char> buffer) {
  if (waiting_.empty()) fetch();
  member_->next_in = reinterpret_cast<const Bytef*>(waiting_.data());
  member_->avail_in = static_cast<uInt>(waiting_.size());
  member_->next_out = reinterpret_cast<Bytef*>(buffer.data());
  member_->avail_out = static_cast<uInt>(buffer.size());
  const int status = inflate(member_.get(), Z_NO_FLUSH);
  waiting_.remove_prefix(waiting_.size() - member_->avail_in);
  const size_t count = buffer.size() - member_->avail_out;
  if (status == Z_STREAM_END) {
    start_next_part();
  } else if (status == Z_BUF_ERROR) {
    cut_ = true;
    member_.reset();
  } else if (status != Z_OK) {
    throw InputError({name_}, "its compressed data is damaged", "Copy or export the log again.");
  }
  return count;
}

size_t LogFile::read(std::span<char> buffer) {
  std::span<char> room = buffer;
  while (member_ && !room.empty()) room = room.subspan(unpack(room));
  const size_t copied = waiting_.copy(room.data(), room.size());
  waiting_.remove_prefix(copied);
  room = room.subspan(copied);
  return buffer.size() - room.size() + file_(room);
}

}  // namespace scalerace::logs
