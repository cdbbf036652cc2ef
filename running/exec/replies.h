#pragma once

#include <nlohmann/json.hpp>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "models/objects/questions.h"

// Reads what a program writes. Whatever it may not write is an InputError without a place.
namespace scalerace::exec {

using Json = nlohmann::ordered_json;

constexpr int kProtocolVersion = 1;

enum class Decision : uint8_t {
  kRemoval,
  kUpcoming,
  kCooldown,
  kShrink,
  kMissingInstance,
  kHpaBounds,
  kExpansion,
  kVictims,
};
constexpr auto enum_names(Decision) {
  return std::array{"removal",         "upcoming",  "cooldown",  "shrink",
                    "missingInstance", "hpaBounds", "expansion", "victims"};
}

// A program's first reply.
struct Declaration {
  std::set<Decision> decisions;
  std::optional<RemovalProtocol> removal_protocol;
  std::optional<bool> upcoming_reads_live;
  bool stateless = false;

  bool operator==(const Declaration& other) const;
};

[[noreturn]] void refuse_reply(const std::string& cause, const std::string& hint);

Json parse_reply(std::string_view line);
Declaration read_declaration(const Json& reply);
// The answer in the reply to question `id`.
const Json& read_answer(const Json& reply, int id);

// In these, `what` names the value in a message.
void require_fields(const Json& value, std::string_view what, const std::vector<std::string_view>& required,
                    const std::vector<std::string_view>& optional = {});
bool read_truth(const Json& value, std::string_view what);
int read_count(const Json& value, std::string_view what, int most);
// The positions, among those offered, of one name and of a list of different names.
size_t read_choice(const Json& value, std::string_view what, const std::vector<std::string>& offered);
std::vector<size_t> read_choices(const Json& value, std::string_view what,
                                 const std::vector<std::string>& offered);

}  // namespace scalerace::exec
