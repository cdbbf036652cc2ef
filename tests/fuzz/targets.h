#pragma once

#include <array>
#include <string_view>

// One target for each parser. A target throws an InputError if its parser refuses the input. Any other
// exception is a fault, as is a crash. They run from the project's root.
namespace scalerace::fuzz {

void scenario(std::string_view text);
void overrides(std::string_view text);  // an example's name, then a PATH=VALUE on each line
void duration(std::string_view text);
void quantity(std::string_view text);
void manifests(std::string_view text);
void terraform(std::string_view text);  // a plan, which is read from both sides, or a state
void series_file(std::string_view text);
void log_files(std::string_view text);  // files, with a form feed between them
void protocol(std::string_view text);   // a declaration, then lines of `DECISION ANSWER`
void shard(std::string_view text);

struct Target {
  std::string_view name;
  void (*run)(std::string_view input);
};

constexpr auto kTargets = std::to_array<Target>({{"scenario", scenario},
                                                 {"set", overrides},
                                                 {"duration", duration},
                                                 {"quantity", quantity},
                                                 {"manifests", manifests},
                                                 {"terraform", terraform},
                                                 {"series", series_file},
                                                 {"logs", log_files},
                                                 {"protocol", protocol},
                                                 {"shard", shard}});

}  // namespace scalerace::fuzz
