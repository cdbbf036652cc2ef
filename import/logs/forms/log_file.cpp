#define ZLIB_CONST
#include <zlib.h>

#include <new>

#include "import/logs/forms/log_stream.h"
#include "input/input_file.h"
#include "input/text.h"

namespace scalerace::logs {
namespace {

class LogFile {
 public:
  LogFile(const std::string& path, bool& was_cut)
      : name_(display_name(path)), file_(open_input(path, SIZE_MAX)), cut_(was_cut) {
    start_next_part();
    constexpr int kGzipOnly = 16;
    if (inflateInit2(&zlib_, MAX_WBITS + kGzipOnly) != Z_OK) throw std::bad_alloc();
  }
  LogFile(const LogFile&) = delete;
  ~LogFile() { inflateEnd(&zlib_); }

  size_t read(std::span<char> buffer) {
    std::span<char> room = buffer;
    while (in_member_ && !room.empty()) room = room.subspan(unpack(room));
    const size_t copied = waiting_.copy(room.data(), room.size());
    waiting_.remove_prefix(copied);
    room = room.subspan(copied);
    return buffer.size() - room.size() + file_(room);
  }

 private:
  // Adds to what is waiting. False at the end of the file.
  bool fetch() {
    constexpr size_t kReadAtOnce = size_t{1} << 14U;
    const size_t kept = waiting_.size();
    bytes_.erase(0, bytes_.size() - kept);
    bytes_.resize(kept + kReadAtOnce);
    bytes_.resize(kept + file_(std::span(bytes_).subspan(kept)));
    waiting_ = bytes_;
    return bytes_.size() > kept;
  }

  // zlib's gzread would drop whatever follows the last member.
  void start_next_part() {
    // Some tools pad a member with zeros.
    do {
      if (in_member_) take_while(waiting_, [](char byte) { return byte == 0; });
    } while (waiting_.size() < 2 && fetch());
    in_member_ = waiting_.starts_with("\x1f\x8b");
  }

  size_t unpack(std::span<char> buffer) {
    if (waiting_.empty()) fetch();
    zlib_.next_in = reinterpret_cast<const Bytef*>(waiting_.data());
    zlib_.avail_in = static_cast<uInt>(waiting_.size());
    zlib_.next_out = reinterpret_cast<Bytef*>(buffer.data());
    zlib_.avail_out = static_cast<uInt>(buffer.size());
    const int status = inflate(&zlib_, Z_NO_FLUSH);
    waiting_.remove_prefix(waiting_.size() - zlib_.avail_in);
    const size_t count = buffer.size() - zlib_.avail_out;
    if (status == Z_STREAM_END) {
      inflateReset(&zlib_);
      start_next_part();
    } else if (status == Z_BUF_ERROR) {
      cut_ = true;
      in_member_ = false;
    } else if (status != Z_OK) {
      throw InputError({name_}, "its compressed data is damaged", "Copy or export the log again.");
    }
    return count;
  }

  std::string name_;
  ByteSource file_;
  bool& cut_;
  std::string bytes_;
  std::string_view waiting_;  // of those
  z_stream zlib_{};
  bool in_member_ = false;
};

}  // namespace

ByteSource open_log(const std::string& path, bool& was_cut) {
  return std::bind_front(&LogFile::read, std::make_shared<LogFile>(path, was_cut));
}

}  // namespace scalerace::logs
