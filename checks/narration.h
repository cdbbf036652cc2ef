#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "models/objects/names.h"
#include "models/objects/trace.h"

namespace scalerace {

// What happened, to be printed after the record's time and actor: in the past tense, without a capital or a
// full stop, such as `lowered the target of z3 from 6 to 3 to remove unneeded nodes`.
std::string narrate(const Record& record, const Names& names);

// Whether two records differ only in the machine or pod that they are about, so that one step tells both.
bool alike(const Record& one, const Record& other);

// One sentence for several records, all alike and at least one.
std::string narrate(std::span<const Record> records, const Names& names);

// Why an HPA decided as it did, such as `the metric is at 110% of its target`.
std::string narrate_reason(const record::HpaSynced& sync);

// How much a record matters to a short timeline.
enum class Weight : uint8_t { kNoise, kDetail, kKeyStep };
Weight weight_of(const Record& record);

}  // namespace scalerace
