#include "import/logs/messages/pattern.h"

#include <algorithm>
#include <array>
#include <bitset>
#include <cstring>
#include <iterator>

#include "input/text.h"
#include "models/all/models.h"
#include "sim/ensure.h"

namespace scalerace::logs {
namespace {

// What any program may log, and the events of Deployments.
MessageTable common_messages() {
  using enum Repeats;
  static constexpr Message kMessages[] = {
      {kFlag, "FLAG: --<name>=<text>", kFold},
      // Go prints these in the zone of klog's headers: <text> is the date and <name> the offset.
      {kDate, "Scale down status: <>lastScaleUpTime=<text> <> <name> ", kFold},
      {kDate, "Refreshed ASG list, next refresh after <text> <> <name> ", kFold},
      {kDate, "Machine drain ended on <text> <> <name> ", kFold},
      {kDate, "<> is unneeded since <text> <> <name> ", kFold},
      {kMcmStarted, "Starting machine-controller-manager"},
      {kLeaseLost, "leaderelection lost"},
      {kLeaseLost, "lost master"},
      // <name> is the HTTP method and <text> the resource.
      {kThrottled,
       "Waited for <length> due to client-side throttling<>request: "
       "<name>:<>.sapcloud.io/<>/namespaces/<>/<text>/",
       kFoldWhileQuiet},
      {kThrottled,
       "Throttling request took <length>, request: <name>:<>.sapcloud.io/<>/namespaces/<>/<text>/",
       kFoldWhileQuiet},
      {kThrottled,
       "\"Waited before sending request\" delay=<length> reason=client-side<> verb=<name> "
       "URL=<>.sapcloud.io/<>/namespaces/<>/<text>/",
       kFoldWhileQuiet},
      {kPodScheduled, "Successfully assigned <text> to <name>"},
      {kReplicaSetScaled, "Scaled <> replica set <text> from <before> to <size>"},
      {kReplicaSetScaled, "Scaled <> replica set <text> to <size> from <before>"},
      {kReplicaSetScaled, "Scaled <> replica set <text> to <size>"},
  };
  return {actors::kCluster, kMessages};
}

constexpr size_t kKeyStart = sizeof(uint64_t);

uint16_t hash_of_start(const char* text) {
  uint64_t start = 0;
  std::memcpy(&start, text, kKeyStart);
  return static_cast<uint16_t>((start * 0x9e3779b97f4a7c15U) >> 48U);
}

// With this, most lines are turned down after a few comparisons. With RE2 in its place, reading a log would
// take nearly twice as long.
struct MessageIndex {
  MessageIndex() {
    std::vector<MessageTable> tables{common_messages()};
    for (const Model* model : all_models())
      std::ranges::copy(model->log_messages(), std::back_inserter(tables));
    for (const MessageTable& table : tables) {
      for (const Message& message : table.messages) messages.push_back({message, table.actor});
    }
    for (const KnownMessage& message : messages) {
      const Pattern pattern(message.form);
      const std::string_view prefix = pattern.prefix();
      auto& candidates =
          prefix.empty() ? starting_with_slot : by_first_letter[static_cast<unsigned char>(prefix.front())];
      candidates.push_back({pattern, &message});
      ensure(pattern.key().size() >= kKeyStart, "a message has eight letters in a row to be found by");
      keys.emplace_back(hash_of_start(pattern.key().data()), pattern.key());
      key_starts[keys.back().first] = true;
    }
    std::ranges::sort(keys);
  }

  std::vector<KnownMessage> messages;
  using Candidates = std::vector<std::pair<Pattern, const KnownMessage*>>;
  std::array<Candidates, 256> by_first_letter;
  Candidates starting_with_slot;
  std::bitset<size_t{1} << 16U> key_starts;
  std::vector<std::pair<uint16_t, std::string_view>> keys;  // by the hash of their start
};

const MessageIndex& message_index() {
  static const MessageIndex index;
  return index;
}

}  // namespace

Pattern::Pattern(std::string_view form) {
  if (!form.starts_with('"')) {
    read_slots(form);
    return;
  }
  prefix_ = form.substr(0, form.find('"', 1) + 1);
  offer_key(prefix_);
  for (const std::string_view field : tokens_of(form.substr(prefix_.size()), " ")) {
    const auto [key, value] = cut(field, '=');
    field_keys_.push_back(key);
    field_values_.push_back(Pattern());
    field_values_.back().read_slots(value);
  }
}

void Pattern::read_slots(std::string_view form) {
  static constexpr Piece kPieces[] = {
      {"", Slot::kSkip},
      {"group", Slot::kWord, &Captures::group},
      {"name", Slot::kWord, &Captures::name},
      {"text", Slot::kText, &Captures::text},
      {"length", Slot::kLength},
      {"size", Slot::kNumber, nullptr, &Figures::size},
      {"before", Slot::kNumber, nullptr, &Figures::before},
      {"count", Slot::kNumber, nullptr, &Figures::count},
      {"min", Slot::kNumber, nullptr, &Figures::min},
      {"max", Slot::kNumber, nullptr, &Figures::max},
  };
  prefix_ = form.substr(0, form.find('<'));
  offer_key(prefix_);
  form.remove_prefix(prefix_.size());
  while (take(form, "<")) {
    const auto [name, rest] = cut(form, '>');
    const Piece* piece = std::ranges::find(kPieces, name, &Piece::name);
    ensure(piece != std::end(kPieces), "a message has only known slots");
    pieces_.emplace_back(*piece).then = cut(rest, '<').first;
    form = rest.substr(pieces_.back().then.size());
    offer_key(pieces_.back().then);
  }
}

void Pattern::offer_key(std::string_view words) {
  for (const std::string_view run : tokens_of(words, "\"/>'=&")) {
    if (run.size() > key_.size()) key_ = run;
  }
}

bool Pattern::match(std::string_view message, Captures& captures) const {
  if (!take(message, prefix_)) return false;
  captures = {};
  for (size_t field = 0; field < field_keys_.size(); ++field) {
    const Pattern& pattern = field_values_[field];
    std::optional<std::string_view> value = field_of(message, field_keys_[field]);
    if (!value || !take(*value, pattern.prefix_) || !pattern.fill_slots(*value, captures)) return false;
  }
  return fill_slots(message, captures);
}

bool Pattern::fill_slots(std::string_view message, Captures& captures) const {
  for (const Piece& piece : pieces_) {
    const std::string_view then = piece.then;
    size_t length = 0;
    if (piece.slot == Slot::kNumber) {
      std::string_view rest = message;
      length = take_digits(rest).size();
    } else if (piece.slot == Slot::kSkip || piece.slot == Slot::kText) {
      length = then.empty() ? message.size() : message.find(then);
    } else {
      length = std::min(message.find(' '), message.size());
      if (!then.empty()) length = message.substr(0, length + then.size()).find(then);
    }
    if (length == std::string_view::npos || !message.substr(length).starts_with(then)) return false;
    if (!piece.fill(message.substr(0, length), captures)) return false;
    message.remove_prefix(length + then.size());
    captures.open_ended = message.empty() && then.empty() && piece.slot != Slot::kText;
  }
  captures.rest = message;
  return true;
}

bool Pattern::Piece::fill(std::string_view value, Captures& captures) const {
  // No count of nodes or pods is longer, so sums of them stay within an int.
  constexpr size_t kMostDigits = 6;
  if (slot == Slot::kNumber) return (captures.*number = value_of(value, kMostDigits)) >= 0;
  if (slot == Slot::kLength) captures.length = parse_duration(value).value_or(0s);
  if (text == nullptr) return true;
  const bool quoted = value.size() >= 2 && value.front() == '"' && value.back() == '"';
  captures.*text = quoted ? value.substr(1, value.size() - 2) : value;
  return slot == Slot::kText || !(captures.*text).empty();
}

std::optional<std::string_view> field_of(std::string_view fields, std::string_view key) {
  for (skip_blanks(fields); !fields.empty(); skip_blanks(fields)) {
    auto [name, rest] = cut(fields, '=');
    const bool quoted = take(rest, "\"");
    size_t end = 0;
    while (end < rest.size() && rest[end] != (quoted ? '"' : ' ')) end += quoted && rest[end] == '\\' ? 2 : 1;
    if (after_last(name, ' ') == key) return rest.substr(0, end);
    fields = rest.substr(std::min(end + 1, rest.size()));
  }
  return std::nullopt;
}

bool has_fields(std::string_view title) {
  return std::ranges::any_of(message_index().by_first_letter['"'], [&](const auto& candidate) {
    const std::string_view quoted = candidate.first.prefix();
    return quoted.substr(1, quoted.size() - 2) == title;
  });
}

const std::vector<KnownMessage>& known_messages() { return message_index().messages; }

const KnownMessage* match_message(std::string_view text, Captures& captures) {
  if (text.empty()) return nullptr;
  const MessageIndex& index = message_index();
  for (const auto* candidates :
       {&index.by_first_letter[static_cast<unsigned char>(text.front())], &index.starting_with_slot}) {
    for (const auto& [pattern, message] : *candidates) {
      if (!pattern.match(text, captures)) continue;
      if (message->kind == kLoopFailed) captures.text = text;
      return message;
    }
  }
  return nullptr;
}

bool may_hold_message(std::string_view line) {
  const MessageIndex& index = message_index();
  for (size_t at = 0; at + kKeyStart <= line.size(); ++at) {
    const uint16_t hash = hash_of_start(line.data() + at);
    if (!index.key_starts[hash]) continue;
    auto key = std::ranges::lower_bound(index.keys, std::pair(hash, std::string_view()));
    for (; key != index.keys.end() && key->first == hash; ++key) {
      if (line.substr(at).starts_with(key->second)) return true;
    }
  }
  return false;
}

}  // namespace scalerace::logs
