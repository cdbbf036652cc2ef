#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "analysis/compare.h"
#include "analysis/explore/result.h"
#include "analysis/sweep.h"
#include "analysis/test_cases.h"
#include "reports/json/json.h"

// A shard is one command's result over some of its runs. A result can be sharded if it has
// `absorb(const Result&)`, which must not depend on how the runs were divided, and is listed in
// shard_results.cpp.
namespace scalerace::reports {

// A hash of all that decides a job's result, so that shards of different jobs are never merged. Paths are
// left out: they may differ from one machine to the next.
class JobId {
 public:
  void add(std::string_view text);
  void add(const Scenario& scenario, Seeds seeds);
  std::string text() const;

 private:
  uint64_t hash_ = 0;
};

struct ShardLabel {
  std::string command;
  Shard shard;
  std::string job;
};

struct ShardFile {
  std::string name;
  ShardLabel label;
  std::shared_ptr<const Json> result;
};

std::string write_shard(const ShardLabel& label, const Json& result);

// Throws an InputError unless the text is a shard that this version can read, as it was written.
ShardFile read_shard(std::string_view text, const std::string& name);

// Sorts the shards. Throws an InputError unless they are all of one job, each exactly once.
void require_whole_job(std::vector<ShardFile>& shards);

template <class Result>
std::string shard_text(const ShardLabel& label, const Result& result);

// Of a whole job's sorted shards.
template <class Result>
Result merged(const std::vector<ShardFile>& shards);

// What reports take for granted of a result, and a shard may yet lack: a checksum shows only that it was not
// damaged. Each throws std::invalid_argument.
void check_part(const CompareResult& result);
void check_part(const TestResult& result);
void check_part(const SweepResult& result);
void check_part(const explore::ExploreResult& result);

}  // namespace scalerace::reports
