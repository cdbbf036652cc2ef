#pragma once

#include "scenarios/format/reader.h"
#include "scenarios/import/series/samples.h"

namespace scalerace::series {

// The one series that the reference means: by its whole name, else by a label's value or `label=value`, else
// by a part of its name. Throws InputError.
const Column& select_column(const Table& table, const SeriesReference& reference);

}  // namespace scalerace::series
