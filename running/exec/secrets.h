#pragma once

#include <string>
#include <string_view>

// A policy's command may set variables, as in `TOKEN=abc ./policy`. Their values belong in no report.
namespace scalerace::exec {

// The text with `***` for the value of each NAME=VALUE. Any word of that form may reach an environment, by
// way of `env`, `export`, `sh -c` or `docker -e`, so all are hidden. Options such as `--level=3` stay.
std::string hide_environment(std::string_view command);

// The same from the first `exec:` on, for an argument or a message that may hold a policy.
std::string hide_in_policies(std::string_view text);

bool has_hidden_value(std::string_view command);

}  // namespace scalerace::exec
