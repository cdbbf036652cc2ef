#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "import/logs/fact.h"

namespace scalerace::logs {

// The text of the lines that tell something about scaling. Which few a page quotes is known only after all
// are read, and a pipe cannot be read twice, so all are kept, compressed.
class LineTexts {
 public:
  static constexpr size_t kLongest = 1000;  // in bytes; a longer line is cut

  // In the order of their sources.
  void add(Source source, std::string_view text);

  // Fills in the text of each source that has one.
  void look_up(std::map<Source, std::string>& wanted) const;

 private:
  struct Block {
    Source last;
    size_t size = 0;
    std::vector<unsigned char> packed;
  };

  std::vector<Block> blocks_;
  std::string open_;  // the rows that are in no block yet
};

}  // namespace scalerace::logs
