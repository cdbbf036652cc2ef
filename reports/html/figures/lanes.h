#pragma once

#include "reports/html/figures/chain.h"
#include "reports/html/figures/figure.h"

namespace scalerace::html {

// A lane for each actor that did something, with its loops, actions and requests. A chain's steps stand in
// the lanes, numbered and joined by arrows. Under the figure come a key and a note of what was folded.
void add_lanes(Figure& figure, const RunView& run, const TimeAxis& axis, const Chain& chain = {});

}  // namespace scalerace::html
