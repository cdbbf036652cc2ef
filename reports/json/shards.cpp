#include "reports/json/shards.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>

#include "input/json_size.h"
#include "input/limits.h"
#include "input/words.h"
#include "scenarios/format/writer.h"
#include "sim/random.h"

namespace scalerace::reports {
namespace {

constexpr int kShardVersion = 1;
constexpr const char* kOnlyShards = "Give merge only what a command printed with --shard I/N.";
constexpr const char* kRunItAgain = "Run that shard again, with its standard output going to the file.";

std::string shard_checksum(const ShardLabel& label, const Json& result) {
  JobId hash;
  hash.add(fmt::format("{} {}/{} {}", label.command, label.shard.index, label.shard.count, label.job));
  hash.add(to_line(result));
  return hash.text();
}

Json parse_shard(std::string_view text, const std::string& name) {
  constexpr JsonSize kMost{.depth = limits::kNesting, .values = limits::kShardValues, .fields = 100};
  const JsonSize size = measure_json(text, kMost);
  limits::enforce(size.depth, kMost.depth, "nesting", {name}, kOnlyShards);
  limits::enforce(size.fields, kMost.fields, "fields in one object", {name}, kOnlyShards);
  limits::enforce(size.values, kMost.values, "values in one shard", {name},
                  "Split the job into more shards.");
  return Json::parse(text);
}

[[noreturn]] void refuse_syntax(std::string_view text, const std::string& name, size_t byte) {
  if (trimmed(text).empty()) throw InputError({name}, "this shard is empty", kRunItAgain);
  if (byte > trimmed(text).size() && trimmed(text).starts_with('{'))
    throw InputError({name}, "this shard is cut short", kRunItAgain);
  const std::string_view before = text.substr(0, byte - 1);
  throw InputError({name, static_cast<int>(std::ranges::count(before, '\n')) + 1},
                   fmt::format("this is not a shard: it is not JSON at byte {}", byte),
                   fmt::format("{} Keep standard error out of the file, and each shard in a file of its own.",
                               kOnlyShards));
}

Shard shard_of(const Json& numbers, const std::string& name) {
  if (!numbers.at("index").is_number_unsigned() || !numbers.at("count").is_number_unsigned())
    throw InputError({name}, "this shard's index and count are not whole numbers", kRunItAgain);
  return {numbers.at("index").get<size_t>(), numbers.at("count").get<size_t>()};
}

std::string describe_job(const ShardFile& shard) {
  return fmt::format("`{}`, job {} in {}", shard.label.command, shard.label.job,
                     count_of(static_cast<int64_t>(shard.label.shard.count), "shard"));
}

// The job that most of the shards are of is the one meant.
void require_one_job(const std::vector<ShardFile>& shards) {
  std::map<std::string, int> votes;
  for (const ShardFile& shard : shards) ++votes[describe_job(shard)];
  const ShardFile& usual = *std::ranges::max_element(
      shards, {}, [&](const ShardFile& shard) { return votes[describe_job(shard)]; });
  for (const ShardFile& shard : shards) {
    if (describe_job(shard) == describe_job(usual)) continue;
    throw InputError({shard.name},
                     fmt::format("this shard is of another job ({}) than {} ({})", describe_job(shard),
                                 usual.name, describe_job(usual)),
                     "Run every shard with the same scalerace, files and options, and the same N.");
  }
}

}  // namespace

void JobId::add(std::string_view text) { hash_ = Random(hash_).stream(text).next(); }

void JobId::add(const Scenario& scenario, Seeds seeds) {
  add(to_json(to_value(scenario)));
  add(fmt::format("{}+{}", seeds.first, seeds.count));
}

std::string JobId::text() const { return fmt::format("{:016x}", hash_); }

std::string write_shard(const ShardLabel& label, const Json& result) {
  return to_line({{"version", kShardVersion},
                  {"command", label.command},
                  {"shard", {{"index", label.shard.index}, {"count", label.shard.count}}},
                  {"job", label.job},
                  {"checksum", shard_checksum(label, result)},
                  {"result", result}}) +
         "\n";
}

ShardFile read_shard(std::string_view text, const std::string& name) {
  try {
    Json whole = parse_shard(text, name);
    // The version comes first, since another version may have other fields.
    if (whole.contains("version") && whole.at("version").is_number() &&
        whole.at("version") != kShardVersion) {
      throw InputError({name},
                       fmt::format("this shard has version {}, and this scalerace reads {}",
                                   whole.at("version").dump(), kShardVersion),
                       "Merge it with the scalerace that wrote it, or a newer one.");
    }
    if (!whole.contains("shard")) throw InputError({name}, "this is not a shard", kOnlyShards);
    if (whole.at("version") != kShardVersion)
      throw InputError({name}, "this shard's version is no number", kRunItAgain);
    const ShardLabel label{whole.at("command").get<std::string>(), shard_of(whole.at("shard"), name),
                           whole.at("job").get<std::string>()};
    if (whole.at("checksum") != shard_checksum(label, whole.at("result")) ||
        label.shard.index >= label.shard.count) {
      throw InputError(
          {name}, "this shard was changed after it was written",
          fmt::format("The order of its keys matters too, so keep it from tools that sort them. {}",
                      kRunItAgain));
    }
    return {name, label, std::make_shared<const Json>(std::move(whole.at("result")))};
  } catch (const Json::parse_error& error) {
    refuse_syntax(text, name, error.byte);
  } catch (const Json::exception& error) {
    throw InputError({name}, fmt::format("this shard is damaged: {}", error.what()), kRunItAgain);
  }
}

void require_whole_job(std::vector<ShardFile>& shards) {
  require_one_job(shards);
  const size_t count = shards.front().label.shard.count;
  std::map<size_t, ShardFile> by_index;
  for (const ShardFile& shard : shards) {
    const auto [earlier, added] = by_index.emplace(shard.label.shard.index, shard);
    if (added) continue;
    throw InputError({shard.name},
                     fmt::format("shard {}/{} is given twice, here and in {}", earlier->first, count,
                                 earlier->second.name),
                     "Leave one of them out.");
  }
  if (by_index.size() < count) {
    constexpr size_t kMostNamed = 10;
    std::vector<std::string> missing;
    for (size_t index = 0; index < count && missing.size() < kMostNamed; ++index) {
      if (!by_index.contains(index)) missing.push_back(fmt::format("{}/{}", index, count));
    }
    const size_t lacking = count - by_index.size();
    if (lacking > kMostNamed) missing.push_back(fmt::format("{} more", lacking - kMostNamed));
    throw InputError({},
                     fmt::format(fmt::runtime(lacking == 1 ? "shard {} is missing" : "shards {} are missing"),
                                 list_of(missing, kMostNamed)),
                     "Run what is missing, and give merge the files of all the shards.");
  }
  shards.clear();
  for (auto& [index, shard] : by_index) shards.push_back(std::move(shard));
}

}  // namespace scalerace::reports
