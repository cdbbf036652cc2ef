#pragma once

#include <atomic>
#include <string>
#include <string_view>

namespace scalerace::cli {

// From now on a signal that ends the program first removes the unfinished files, and a closed pipe is an
// error of the write. A crash prints `last_words` and exits with Exit::kFault.
void handle_signals(std::string last_words);

// Lets this thread report a crash even if it has overflowed its stack.
void reserve_crash_stack();

// From now on the first Ctrl-C only sets the flag returned, so that a batch can report what it has.
const std::atomic<bool>& stop_on_interrupt();
bool interrupted();

// A file that is removed with this object, or by a signal that ends the program before then.
class UnfinishedFile {
 public:
  explicit UnfinishedFile(std::string path);
  ~UnfinishedFile();
  UnfinishedFile(const UnfinishedFile&) = delete;
  UnfinishedFile& operator=(const UnfinishedFile&) = delete;

  const std::string& path() const { return path_; }
  static bool any_starts_with(std::string_view prefix);

 private:
  std::string path_;
  std::atomic<const char*>* slot_;
};

}  // namespace scalerace::cli
