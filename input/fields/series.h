#pragma once

#include "input/fields/binding.h"

namespace scalerace::fields {

// One value, steps of a time and a value, or a file.
Binding series(StepSeries& steps, SeriesUse use);

}  // namespace scalerace::fields
