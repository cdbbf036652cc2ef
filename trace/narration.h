#pragma once

#include <deque>
#include <initializer_list>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "models/objects/names.h"
#include "trace/facts.h"

namespace scalerace {

// A record with its words.
struct Narrated {
  Record record;
  std::string message;
};

// What happened, to be printed after the record's time and actor: in the past tense, without a capital or a
// full stop, such as `lowered the target of z3 from 6 to 3 to remove unneeded nodes`.
std::string narrate(const Record& record, const Names& names);

// Like records this close together are told as if they had one time.
constexpr Duration kOneMoment = 1s;

// One sentence for several records, all alike and at least one. It says how long they took, if that is more
// than a moment.
std::string narrate(std::span<const Record> records, const Names& names);

// Records as the steps of a timeline. Like records that follow closely on one another make one step.
class Story {
 public:
  enum class Keep { kFirst, kLast };

  Story(size_t most_steps, Keep keep) : most_steps_(most_steps), keep_(keep) {}

  void add(const Record& record);

  bool whole() const { return whole_; }
  std::vector<Narrated> tell(const Names& names) const;

 private:
  size_t most_steps_;
  Keep keep_;
  bool whole_ = true;
  std::deque<std::vector<Record>> steps_;
};

// What a sentence is made from. `describe` is handed the first of the records that it tells of.
class Narration {
 public:
  std::span<const Record> records;
  const Names& names;
  Time at = records.front().at;

  // Logs do not always say whose record it is.
  std::string name(GroupId group) const { return group.valid() ? names.of(group) : "a node group"; }
  std::string name(WorkloadId workload) const { return workload.valid() ? names.of(workload) : "a workload"; }

  // Those of all the records.
  std::string machines() const;
  int pods() const;
  const char* one_or_many(const char* one, const char* many) const {
    return records.size() == 1 ? one : many;
  }
  // ` for 5m`, or nothing if no timer runs.
  std::string lasting(Time until) const;
};

// The first few by name, oldest first and each once.
std::string list_machines(const Names& names, GroupId group, const std::vector<MachineId>& machines);

// Such as `raised the target of z3 from 3 to 6`.
std::string count_change(const std::string& what, int from, int to);

// Such as `, 2 Ready, 1 upcoming`, without the counts of 0.
std::string nonzero_counts(std::initializer_list<std::pair<int, const char*>> counts);

}  // namespace scalerace
