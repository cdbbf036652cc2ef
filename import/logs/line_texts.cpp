#include "import/logs/line_texts.h"

#include <zlib.h>

#include <cstring>
#include <new>

namespace scalerace::logs {
namespace {

constexpr size_t kTextBlockBytes = size_t{1} << 17U;

// Stands before each text.
struct TextHeader {
  Source source;
  uint32_t size = 0;
};

void copy_wanted_texts(std::string_view rows, std::map<Source, std::string>& wanted) {
  for (TextHeader header; !rows.empty(); rows.remove_prefix(sizeof header + header.size)) {
    std::memcpy(&header, rows.data(), sizeof header);
    if (const auto found = wanted.find(header.source); found != wanted.end())
      found->second = rows.substr(sizeof header, header.size);
  }
}

// Not within a character of UTF-8.
std::string_view beginning_of_line(std::string_view text) {
  size_t size = LineTexts::kLongest;
  if (text.size() <= size) return text;
  while (size > 0 && (static_cast<unsigned char>(text[size]) & 0xc0U) == 0x80U) --size;
  return text.substr(0, size);
}

}  // namespace

void LineTexts::add(Source source, std::string_view text) {
  const std::string_view kept = beginning_of_line(text);
  const std::string_view cut_mark = kept.size() < text.size() ? "..." : "";
  const TextHeader header{source, static_cast<uint32_t>(kept.size() + cut_mark.size())};
  open_.append(reinterpret_cast<const char*>(&header), sizeof header).append(kept).append(cut_mark);
  if (open_.size() < kTextBlockBytes) return;

  uLongf size = compressBound(open_.size());
  std::vector<unsigned char> room(size);
  if (compress2(room.data(), &size, reinterpret_cast<const Bytef*>(open_.data()), open_.size(),
                Z_BEST_SPEED) != Z_OK)
    throw std::bad_alloc();
  blocks_.push_back({source, open_.size(), {room.data(), room.data() + size}});
  open_.clear();
}

void LineTexts::look_up(std::map<Source, std::string>& wanted) const {
  auto next = wanted.begin();
  for (const Block& block : blocks_) {
    if (next == wanted.end() || next->first > block.last) continue;
    std::string rows(block.size, '\0');
    uLongf size = block.size;
    if (uncompress(reinterpret_cast<Bytef*>(rows.data()), &size, block.packed.data(), block.packed.size()) !=
        Z_OK)
      throw std::bad_alloc();
    copy_wanted_texts(rows, wanted);
    next = wanted.upper_bound(block.last);
  }
  copy_wanted_texts(open_, wanted);
}

}  // namespace scalerace::logs
