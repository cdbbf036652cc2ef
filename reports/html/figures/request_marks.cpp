#include "reports/html/figures/request_marks.h"

#include <algorithm>

#include "trace/narration.h"

namespace scalerace::html {

void draw_request(Canvas& canvas, const Record& request, double y, const TimeAxis& axis, const Tip& tip) {
  const record::Request& what = *request.as<record::Request>();
  const Time sent = std::min(what.sent, request.at);
  Canvas parts;
  const double x = axis.x(request.at);
  if (sent > what.asked) parts.line(axis.x(what.asked), y, axis.x(sent), y, "wait");
  if (what.sent != kNever) parts.line(axis.x(sent), y, x, y, is_write(what) ? "flight write" : "flight");
  // A write may also take effect after its caller has given up.
  const bool commits = what.committed || (is_write(what) && what.served > request.at);
  const bool routine = what.status == Status::kOk && weight_of(request) == Weight::kNoise;
  if (commits && !routine && axis.holds(what.served)) parts.symbol("notch", axis.x(what.served), y, "commit");
  if (what.status != Status::kOk && axis.holds(request.at))
    parts.symbol("cross", x, y, Traffic::of(request).declined() > 0 ? "declined" : "bad");
  canvas.group(parts, routine ? "request routine" : "request", tip);
}

bool draw_lateness(Canvas& canvas, const Record& record, double y, const TimeAxis& axis) {
  constexpr Duration kLateFrom = 1s;
  const Duration late = traits_of(record).late;
  if (late < kLateFrom) return false;
  const double from = axis.x(record.at - late);
  const double to = axis.x(record.at);
  const std::string text = fmt::format("acted {} after the change", format_rounded(late));
  canvas.line(from, y, to, y, "late");
  if (to > from) {
    canvas.label(
        {(from + to) / 2, y + 4, text, "value late-by", Anchor::kMiddle, text_width(text) / (to - from)});
  }
  return true;
}

Markup request_key(const Traffic& traffic, bool any_late) {
  Markup keys;
  if (traffic.waited > 0) keys.add(line_key("wait", "waits for the rate limiter"));
  if (traffic.requests > 0) {
    keys.add("{}{}{}", line_key("flight", "read"), line_key("flight write", "write"),
             symbol_key("notch", "commit", "commit"));
  }
  if (traffic.errors() > 0) keys.add(symbol_key("cross", "bad", "error reply"));
  if (traffic.declined() > 0) keys.add(symbol_key("cross", "declined", "declined"));
  if (any_late) keys.add(line_key("late", "change not yet acted on"));
  return keys;
}

}  // namespace scalerace::html
