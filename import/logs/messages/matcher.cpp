#include "import/logs/messages/matcher.h"

#include <algorithm>
#include <cstring>
#include <iterator>

#include "import/logs/messages/common_messages.h"
#include "models/all/models.h"
#include "sim/ensure.h"

namespace scalerace::logs {
namespace {

constexpr size_t kKeyStart = sizeof(uint64_t);

uint16_t hash_of_start(const char* text) {
  uint64_t start = 0;
  std::memcpy(&start, text, kKeyStart);
  return static_cast<uint16_t>((start * 0x9e3779b97f4a7c15U) >> 48U);
}

}  // namespace

const std::vector<KnownMessage>& known_messages() {
  static const std::vector<KnownMessage> known = [] {
    std::vector<KnownMessage> all;
    std::vector<MessageTable> tables{common_messages()};
    for (const Model* model : all_models())
      std::ranges::copy(model->log_messages(), std::back_inserter(tables));
    for (const MessageTable& table : tables) {
      for (const Message& message : table.messages) all.push_back({message, table.actor});
    }
    return all;
  }();
  return known;
}

Matcher::Matcher() {
  for (const KnownMessage& message : known_messages()) {
    const Pattern pattern(message.form);
    const std::string_view prefix = pattern.prefix();
    auto& candidates =
        prefix.empty() ? starting_with_slot_ : by_first_letter_[static_cast<unsigned char>(prefix.front())];
    candidates.push_back({pattern, &message});
    ensure(pattern.key().size() >= kKeyStart, "a message has eight letters in a row to be found by");
    keys_.emplace_back(hash_of_start(pattern.key().data()), pattern.key());
    key_starts_[keys_.back().first] = true;
  }
  std::ranges::sort(keys_);
}

const KnownMessage* Matcher::match(std::string_view text, Captures& captures) const {
  if (text.empty()) return nullptr;
  for (const auto* candidates :
       {&by_first_letter_[static_cast<unsigned char>(text.front())], &starting_with_slot_}) {
    for (const Candidate& candidate : *candidates) {
      if (candidate.pattern.match(text, captures)) return candidate.message;
    }
  }
  return nullptr;
}

bool Matcher::may_hold_message(std::string_view line) const {
  for (size_t at = 0; at + kKeyStart <= line.size(); ++at) {
    const uint16_t hash = hash_of_start(line.data() + at);
    if (!key_starts_[hash]) continue;
    auto key = std::ranges::lower_bound(keys_, std::pair(hash, std::string_view()));
    for (; key != keys_.end() && key->first == hash; ++key) {
      if (line.substr(at).starts_with(key->second)) return true;
    }
  }
  return false;
}

}  // namespace scalerace::logs
