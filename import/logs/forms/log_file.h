#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "input/input_file.h"

struct z_stream_s;

namespace scalerace::logs {

// The bytes of a file or of standard input. zlib unpacks the gzip members that it starts with, and plain text
// may follow them, as after `cat ca.log.1.gz ca.log`. Throws InputError.
class LogFile {
 public:
  explicit LogFile(const std::string& path);

  size_t read(std::span<char> buffer);  // as a ByteSource
  const std::string& name() const { return name_; }
  // Whether the compressed data broke off.
  bool was_cut() const { return cut_; }

 private:
  struct End {
    void operator()(z_stream_s* stream) const;
  };

  bool fetch();
  void start_next_part();
  size_t unpack(std::span<char> buffer);

  std::string name_;
  ByteSource file_;
  std::string bytes_;
  std::string_view waiting_;                 // of those
  std::unique_ptr<z_stream_s, End> member_;  // empty in plain text
  bool cut_ = false;
};

}  // namespace scalerace::logs
