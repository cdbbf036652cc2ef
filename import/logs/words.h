#pragma once

#include <cstdint>
#include <cstring>
#include <memory_resource>
#include <string_view>
#include <unordered_set>

namespace scalerace::logs {

// A text that is kept once, however many lines hold it. It points into the Words that made it.
class Word {
 public:
  Word() = default;

  std::string_view operator*() const {
    if (text_ == nullptr) return {};
    uint32_t length = 0;
    std::memcpy(&length, text_ - sizeof(length), sizeof(length));
    return {text_, length};
  }
  bool operator==(const Word&) const = default;

 private:
  friend class Words;
  explicit Word(const char* text) : text_(text) {}

  const char* text_ = nullptr;  // its length stands before it
};

class Words {
 public:
  Word keep(std::string_view text) {
    if (text.empty()) return {};
    if (const auto kept = index_.find(text); kept != index_.end()) return Word(kept->data());
    const auto length = static_cast<uint32_t>(text.size());
    char* place = static_cast<char*>(room_.allocate(sizeof(length) + length, 1));
    std::memcpy(place, &length, sizeof(length));
    place += sizeof(length);
    index_.emplace(place, text.copy(place, length));
    bytes_ += length;
    return Word(place);
  }

  bool contains(std::string_view text) const { return index_.contains(text); }
  size_t size() const { return index_.size(); }
  size_t bytes() const { return bytes_; }

  // Frees the index, which is larger than the texts. No more may be kept afterwards.
  void close() { std::unordered_set<std::string_view>().swap(index_); }

 private:
  std::pmr::monotonic_buffer_resource room_;
  std::unordered_set<std::string_view> index_;
  size_t bytes_ = 0;
};

}  // namespace scalerace::logs
