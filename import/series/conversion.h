#pragma once

#include <string>

#include "import/series/table.h"
#include "scenarios/format/reader.h"

namespace scalerace::series {

// How a column's numbers become cores, bytes, a count or a metric's values.
struct Conversion {
  double heading_factor = 1;  // for the cells without a unit of their own, before `scale`
  // Sentences for the report; empty if there is nothing to say.
  std::string assumption;
  std::string warning;
};

// Throws InputError if a unit does not suit what the series is used for.
Conversion conversion_of(const Column& column, const SeriesReference& reference);

}  // namespace scalerace::series
