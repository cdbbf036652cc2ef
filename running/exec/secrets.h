#pragma once

#include <string>
#include <string_view>

// A policy's command may set variables, as in `TOKEN=abc ./policy`. Their values belong in no report.
namespace scalerace::exec {

// The text with `***` for the value of each NAME=VALUE. Any word of that form may reach an environment, by
// way of `env`, `export`, `sh -c` or `docker -e`, so all are hidden. Options such as `--level=3` stay.
std::string hide_environment(std::string_view command);

bool has_hidden_value(std::string_view command);

}  // namespace scalerace::exec
