#include "models/common/release.h"

#include <fmt/core.h>

namespace scalerace {
namespace {

Version read_version(const Value& value, const ReleaseRange& range) {
  constexpr int kNoPatch = -1;
  // As in `v1.30.4-eks-a737599`.
  const std::string_view number = std::string_view(value.text()).substr(0, value.text().find_first_of("-+"));
  std::optional<Version> version = parse_version(number, kNoPatch);
  if (!version) {
    refuse_value(value, "version", "a release number",
                 fmt::format("Write it as `{}`.", to_string(range.patches.back())));
  }
  if (version->patch == kNoPatch) {
    version->patch = 0;
    for (const Version known : range.patches) {
      if (known.major == version->major && known.minor == version->minor) version = known;
    }
  }
  if (*version < range.oldest) {
    refuse_value(value, "version", "a release that is modelled",
                 fmt::format("Give {} or later.", to_string(range.oldest)));
  }
  return *version;
}

}  // namespace

ModelledRelease modelled_release(std::string_view program, Version version, const ReleaseRange& range) {
  ModelledRelease release{std::string(program), to_string(version), Backing::kUnrecorded};
  if (version > range.patches.back()) {
    release.backing = Backing::kNewerThanModelled;
    release.modelled_as = to_string(range.patches.back());
  }
  return release;
}

fields::Field version_field(Version& slot, const ReleaseRange& range) {
  return {
      "version",
      {[&slot, range](const Value& value, std::string_view, fields::Reading&) {
         slot = read_version(value, range);
       },
       [&slot] { return Value::string(to_string(slot)); },
       [] { return fields::schema_of("version", {"string", "number"}); }},
      "The release, which selects behaviour and flag defaults. Without a patch number, the newest patch that "
      "the model tells apart."};
}

}  // namespace scalerace
