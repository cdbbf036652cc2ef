#include "tests/support/files.h"

#include <cstdlib>
#include <fstream>
#include <sstream>

#include "sim/ensure.h"

namespace scalerace::testing {

std::string read_file(const std::filesystem::path& path) {
  const std::ifstream in(path, std::ios::binary);
  ensure(in.good(), "a test's file can be read");
  std::ostringstream text;
  text << in.rdbuf();
  return text.str();
}

ScratchFolder::ScratchFolder() {
  std::string pattern = std::filesystem::temp_directory_path() / "scalerace-XXXXXX";
  ensure(mkdtemp(pattern.data()) != nullptr, "a scratch folder can be made");
  path_ = pattern;
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

std::string ScratchFolder::write(std::string_view name, std::string_view content) const {
  const std::filesystem::path file = path_ / name;
  std::filesystem::create_directories(file.parent_path());
  std::ofstream(file, std::ios::binary) << content;
  return file;
}

}  // namespace scalerace::testing
