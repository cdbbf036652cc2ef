#pragma once

#include <map>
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

// A program's first reply.
struct Declaration {
  std::set<std::string_view> decisions;
  std::optional<RemovalProtocol> removal_protocol;
  std::optional<bool> upcoming_reads_live;
  bool stateless = false;

  bool operator==(const Declaration&) const = default;
};

[[noreturn]] void refuse_reply(const std::string& cause, const std::string& hint);
// `what` names the value in the message.
[[noreturn]] void refuse_value(const Json& value, std::string_view what, const std::string& hint);

Json parse_reply(std::string_view line);
Declaration read_declaration(const Json& reply);
// The answer in the reply to question `id`.
const Json& read_answer(const Json& reply, int id);

// The groups or machines that a question names. An answer may name only these.
template <class Id>
using Names = std::map<std::string, Id>;

// Turns an answer into a value of its C++ type. policies::validate then checks the bounds.
struct AnswerReader {
  Names<GroupId> groups;
  Names<MachineId> machines;

  static void read(const Json& value, bool& answer);
  static void read(const Json& value, int& answer);
  void read(const Json& value, GroupId& answer) const;
  void read(const Json& value, std::vector<MachineId>& answer, std::string_view what = "the answer") const;
  void read(const Json& value, RemovalAnswer& answer) const;
};

}  // namespace scalerace::exec
