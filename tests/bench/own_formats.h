#pragma once

#include <ostream>
#include <string>

// What the benchmark gives to the readers of scalerace's own formats.
namespace scalerace::bench {

// The one shard of a sweep over ten seeds.
void write_sweep_shard(std::ostream& out, int settings);

// A scenario that asks its policy one question each second, and a policy that answers them.
void write_questions(std::ostream& out, int questions);
std::string answering_policy();

}  // namespace scalerace::bench
