#pragma once

#include "reports/html/activity/activity.h"
#include "reports/html/drawing/canvas.h"

// The marks that lanes and steps share.
namespace scalerace::html {

// One bar: the wait for a token, the time under way, a notch at the commit, and a cross if the reply is an
// error.
void draw_request(Canvas& canvas, const Record& request, double y, const TimeAxis& axis, const Tip& tip);

// A line from the change that the record acts on. False if it is not late enough for one.
bool draw_lateness(Canvas& canvas, const Record& record, double y, const TimeAxis& axis);

// The part of a legend that such traffic needs.
Markup request_key(const Traffic& traffic, bool any_late);

}  // namespace scalerace::html
