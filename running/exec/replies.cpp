#include "running/exec/replies.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "input/input_error.h"
#include "input/json_size.h"
#include "input/limits.h"
#include "input/suggest.h"

namespace scalerace::exec {
namespace {

// Far above any valid reply. Without it, copying or searching a wild one could crash or take minutes.
constexpr JsonSize kLargestReply{.depth = 10, .values = limits::kLineBytes, .fields = 100};

constexpr std::array<std::pair<std::string_view, bool RemovalProtocol::*>, 6> kProtocolSwitches{{
    {"ledger", &RemovalProtocol::ledger},
    {"liveReads", &RemovalProtocol::live_reads},
    {"keepUntilGone", &RemovalProtocol::keep_until_gone},
    {"removeRecorded", &RemovalProtocol::remove_recorded},
    {"recordOwnRemovals", &RemovalProtocol::record_own_removals},
    {"liftStrayTaints", &RemovalProtocol::lift_stray_taints},
}};

[[noreturn]] void refuse_value(const Json& value, std::string_view what, std::string_view wanted) {
  refuse_reply(fmt::format("gave {} as {}", backticked(value.dump()), what),
               fmt::format("It must be {}.", wanted));
}

class Choices {
 public:
  explicit Choices(const std::vector<std::string>& offered) : offered_(offered) {
    for (size_t position = 0; position < offered.size(); ++position)
      positions_.emplace(offered[position], position);
  }

  size_t position_of(const Json& value, std::string_view what) const {
    if (!value.is_string()) refuse_value(value, what, "a name");
    const auto& name = value.get_ref<const std::string&>();
    if (const auto found = positions_.find(name); found != positions_.end()) return found->second;
    refuse_reply(fmt::format("gave {} as {}, which is not among the choices", backticked(name), what),
                 suggest_name(name, offered_));
  }

 private:
  const std::vector<std::string>& offered_;
  std::map<std::string_view, size_t> positions_;
};

// Empty if it is null or left out.
std::optional<bool> read_switch(const Json& object, std::string_view name) {
  const Json value = object.value(std::string(name), Json());
  if (value.is_null()) return std::nullopt;
  return read_truth(value, backticked(name));
}

RemovalProtocol read_removal_protocol(const Json& value) {
  std::vector<std::string_view> names;
  for (const auto& [name, member] : kProtocolSwitches) names.push_back(name);
  require_fields(value, "`removalProtocol`", {}, names);
  RemovalProtocol protocol;
  for (const auto& [name, member] : kProtocolSwitches) {
    protocol.*member = read_switch(value, name).value_or(false);
    if (protocol.*member && !protocol.ledger) {
      refuse_reply(fmt::format("declared `{}` without a ledger", name), "Add \"ledger\": true.");
    }
  }
  return protocol;
}

}  // namespace

bool Declaration::operator==(const Declaration& other) const {
  const auto same_switch = [&](const auto& named) {
    return (*removal_protocol).*named.second == (*other.removal_protocol).*named.second;
  };
  return decisions == other.decisions && upcoming_reads_live == other.upcoming_reads_live &&
         stateless == other.stateless && removal_protocol.has_value() == other.removal_protocol.has_value() &&
         (!removal_protocol || std::ranges::all_of(kProtocolSwitches, same_switch));
}

void refuse_reply(const std::string& cause, const std::string& hint) { throw InputError({}, cause, hint); }

Json parse_reply(std::string_view line) {
  const JsonSize size = measure_json(line, kLargestReply);
  if (size.depth > kLargestReply.depth) {
    refuse_reply(fmt::format("wrote a reply whose nesting is above the limit of {}", kLargestReply.depth),
                 "Write only the answer.");
  }
  if (size.fields > kLargestReply.fields) {
    refuse_reply(
        fmt::format("wrote a reply with an object above the limit of {} fields", kLargestReply.fields),
        "Write only the answer.");
  }
  Json reply = Json::parse(line, nullptr, /*allow_exceptions=*/false);
  if (!reply.is_object()) {
    refuse_reply("wrote a line that is not a JSON object",
                 "Write each reply on one line, and anything else to standard error.");
  }
  return reply;
}

Declaration read_declaration(const Json& reply) {
  // The version comes first, since another version may have other fields.
  if (reply.contains("version") && reply.at("version") != kProtocolVersion) {
    refuse_value(reply.at("version"), "its `version`",
                 fmt::format("{}, the one that this scalerace speaks", kProtocolVersion));
  }
  require_fields(reply, "its declaration", {"version", "decisions"},
                 {"removalProtocol", "upcomingReadsLive", "stateless"});
  Declaration declaration{.upcoming_reads_live = read_switch(reply, "upcomingReadsLive"),
                          .stateless = read_switch(reply, "stateless").value_or(false)};
  constexpr auto kNames = enum_names(Decision{});
  const std::vector<std::string> known(kNames.begin(), kNames.end());
  for (const size_t position : read_choices(reply.at("decisions"), "`decisions`", known)) {
    declaration.decisions.insert(static_cast<Decision>(position));
  }
  const Json protocol = reply.value("removalProtocol", Json());
  if (!protocol.is_null()) declaration.removal_protocol = read_removal_protocol(protocol);
  return declaration;
}

const Json& read_answer(const Json& reply, int id) {
  require_fields(reply, "its reply", {"id", "answer"});
  if (reply.at("id") != id) {
    refuse_value(reply.at("id"), "the `id`", fmt::format("the question's, {}: reply once to each", id));
  }
  return reply.at("answer");
}

void require_fields(const Json& value, std::string_view what, const std::vector<std::string_view>& required,
                    const std::vector<std::string_view>& optional) {
  if (!value.is_object()) refuse_value(value, what, "an object");
  std::vector<std::string_view> known = required;
  known.insert(known.end(), optional.begin(), optional.end());
  for (const auto& field : value.items()) {
    if (std::ranges::count(known, field.key()) > 0) continue;
    refuse_reply(fmt::format("gave the unknown field {} in {}", backticked(field.key()), what),
                 suggest_name(field.key(), known));
  }
  for (const std::string_view name : required) {
    if (!value.contains(name)) refuse_reply(fmt::format("left `{}` out of {}", name, what), "Add it.");
  }
}

bool read_truth(const Json& value, std::string_view what) {
  if (!value.is_boolean()) refuse_value(value, what, "true or false");
  return value.get<bool>();
}

int read_count(const Json& value, std::string_view what, int most) {
  const double number = value.is_number() ? value.get<double>() : -1;
  if (number < 0 || number > most || number != std::floor(number)) {
    refuse_value(value, what, fmt::format("a whole number from 0 to {}", most));
  }
  return static_cast<int>(number);
}

size_t read_choice(const Json& value, std::string_view what, const std::vector<std::string>& offered) {
  return Choices(offered).position_of(value, what);
}

std::vector<size_t> read_choices(const Json& value, std::string_view what,
                                 const std::vector<std::string>& offered) {
  if (!value.is_array()) refuse_value(value, what, "a list of names");
  const Choices choices(offered);
  const std::string one_of = fmt::format("one of {}", what);
  std::vector<bool> named(offered.size());
  std::vector<size_t> positions;
  for (const Json& item : value) {
    const size_t position = choices.position_of(item, one_of);
    if (named[position]) {
      refuse_reply(fmt::format("gave {} twice in {}", backticked(offered[position]), what),
                   "Name each once.");
    }
    named[position] = true;
    positions.push_back(position);
  }
  return positions;
}

}  // namespace scalerace::exec
