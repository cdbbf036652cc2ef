#pragma once

#include <string>
#include <string_view>

namespace scalerace::exec {

// A peer that answers each line with a line. Its failures are InputErrors without a place.
class Channel {
 public:
  virtual ~Channel() = default;

  virtual std::string_view exchange(std::string line) = 0;
  // The last line, or as much of it as came.
  virtual std::string_view received() const = 0;
};

}  // namespace scalerace::exec
