#include "running/exec/replies.h"

#include <fmt/format.h>

#include <algorithm>
#include <climits>
#include <cmath>

#include "input/input_error.h"
#include "input/json_size.h"
#include "input/limits.h"
#include "input/suggest.h"
#include "policies/decisions.h"

namespace scalerace::exec {
namespace {

// Far above any valid reply. Without it, copying or searching a huge one could crash or take minutes.
constexpr JsonSize kLargestReply{.depth = 10, .values = limits::kLineBytes, .fields = 100};

void require_fields(const Json& value, std::string_view what, const std::vector<std::string_view>& required,
                    const std::vector<std::string_view>& optional = {}) {
  if (!value.is_object()) refuse_value(value, what, "It must be an object.");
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
  if (!value.is_boolean()) refuse_value(value, what, "It must be true or false.");
  return value.get<bool>();
}

template <class Id>
Id read_name(const Json& value, std::string_view what, const Names<Id>& offered) {
  if (!value.is_string()) refuse_value(value, what, "It must be a name.");
  const auto& name = value.get_ref<const std::string&>();
  if (const auto found = offered.find(name); found != offered.end()) return found->second;
  refuse_reply(fmt::format("gave {} as {}, which is not among the choices", backticked(name), what),
               suggest_name(name, {offered, &Names<Id>::value_type::first}));
}

template <class Id>
std::vector<Id> read_names(const Json& value, std::string_view what, const Names<Id>& offered) {
  if (!value.is_array()) refuse_value(value, what, "It must be a list of names.");
  const std::string item_of = fmt::format("an item of {}", what);
  std::vector<Id> ids;
  for (const Json& item : value) ids.push_back(read_name(item, item_of, offered));
  return ids;
}

// Empty if it is null or left out.
std::optional<bool> read_switch(const Json& object, std::string_view name) {
  const Json value = object.value(std::string(name), Json());
  if (value.is_null()) return std::nullopt;
  return read_truth(value, backticked(name));
}

RemovalProtocol read_removal_protocol(const Json& value) {
  const NameList names(policies::kProtocolSwitches, [](const auto& each) { return each.first; });
  require_fields(value, "`removalProtocol`", {}, names);
  RemovalProtocol protocol;
  for (const auto& [name, member] : policies::kProtocolSwitches)
    protocol.*member = read_switch(value, name).value_or(false);
  if (const auto rule = policies::validate(protocol)) refuse_value(value, "`removalProtocol`", *rule);
  return protocol;
}

}  // namespace

void refuse_reply(const std::string& cause, const std::string& hint) { throw InputError({}, cause, hint); }

void refuse_value(const Json& value, std::string_view what, const std::string& hint) {
  refuse_reply(fmt::format("gave {} as {}", backticked(value.dump()), what), hint);
}

Json parse_reply(std::string_view line) {
  const JsonSize size = measure_json(line, kLargestReply);
  const auto refuse_size = [](const std::string& how) {
    refuse_reply("wrote a reply " + how, "Write only the answer.");
  };
  if (size.depth > kLargestReply.depth)
    refuse_size(fmt::format("whose nesting is above the limit of {}", kLargestReply.depth));
  if (size.fields > kLargestReply.fields)
    refuse_size(fmt::format("with an object above the limit of {} fields", kLargestReply.fields));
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
                 fmt::format("It must be {}, the version that this scalerace uses.", kProtocolVersion));
  }
  require_fields(reply, "its declaration", {"version", "decisions"},
                 {"removalProtocol", "upcomingReadsLive", "stateless"});
  Declaration declaration{.upcoming_reads_live = read_switch(reply, "upcomingReadsLive"),
                          .stateless = read_switch(reply, "stateless").value_or(false)};
  Names<std::string_view> known;
  for (const std::string_view name : policies::kDecisionNames) known.emplace(name, name);
  for (const std::string_view name : read_names(reply.at("decisions"), "`decisions`", known)) {
    if (!declaration.decisions.insert(name).second)
      refuse_reply(fmt::format("gave `{}` twice in `decisions`", name), "Name each once.");
  }
  const Json protocol = reply.value("removalProtocol", Json());
  if (!protocol.is_null()) declaration.removal_protocol = read_removal_protocol(protocol);
  return declaration;
}

const Json& read_answer(const Json& reply, int id) {
  require_fields(reply, "its reply", {"id", "answer"});
  if (reply.at("id") != id) {
    refuse_value(reply.at("id"), "the `id`",
                 fmt::format("It must be the question's, {}. Reply once to each question.", id));
  }
  return reply.at("answer");
}

void AnswerReader::read(const Json& value, bool& answer) { answer = read_truth(value, "the answer"); }

// Anything but a whole number reads as -1, so that the validator refuses it and names the bounds.
void AnswerReader::read(const Json& value, int& answer) {
  const double number = value.is_number() ? value.get<double>() : -1;
  answer = number >= 0 && number <= INT_MAX && number == std::floor(number) ? static_cast<int>(number) : -1;
}

void AnswerReader::read(const Json& value, GroupId& answer) const {
  answer = read_name(value, "the group", groups);
}

void AnswerReader::read(const Json& value, std::vector<MachineId>& answer, std::string_view what) const {
  answer = read_names(value, what, machines);
}

void AnswerReader::read(const Json& value, RemovalAnswer& answer) const {
  require_fields(value, "the answer", {"replicas"}, {"record"});
  read(value.at("replicas"), answer.replicas);
  const Json record = value.value("record", Json());
  if (!record.is_null()) read(record, answer.record, "`record`");
}

}  // namespace scalerace::exec
