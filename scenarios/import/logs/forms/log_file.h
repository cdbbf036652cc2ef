#pragma once

#include <memory>
#include <span>
#include <string>

struct gzFile_s;

namespace scalerace::logs {

// The bytes of a file or of standard input, which zlib unpacks if they are gzipped. Throws InputError.
class LogFile {
 public:
  explicit LogFile(const std::string& path);

  size_t read(std::span<char> buffer);  // as a ByteSource
  const std::string& name() const { return name_; }
  // Whether the compressed data broke off.
  bool was_cut() const { return cut_; }

 private:
  struct Close {
    void operator()(gzFile_s* file) const;
  };

  std::string name_;
  std::unique_ptr<gzFile_s, Close> file_;
  bool cut_ = false;
};

}  // namespace scalerace::logs
