#include "reports/html/figures/requests.h"

#include <algorithm>
#include <array>
#include <optional>
#include <utility>
#include <vector>

#include "trace/narration.h"

namespace scalerace::html {
namespace {

constexpr size_t kMostRequestRows = 5;
constexpr double kRequestRowHeight = 8;
constexpr size_t kHistogramColumns = 120;
constexpr double kHistogramHeight = 16;

// Gives each bar the first row in which it overlaps no other.
class RowPacker {
 public:
  std::optional<size_t> place(Time from, Time to) {
    const auto overlaps = [=](const std::pair<Time, Time>& bar) {
      return from < bar.second && bar.first < to;
    };
    size_t row = 0;
    while (row < rows_.size() && std::ranges::any_of(rows_[row], overlaps)) ++row;
    if (row == kMostRequestRows) return std::nullopt;
    if (row == rows_.size()) rows_.emplace_back();
    rows_[row].emplace_back(from, to);
    return row;
  }
  size_t rows() const { return rows_.size(); }

 private:
  std::vector<std::vector<std::pair<Time, Time>>> rows_;
};

void draw_histogram(Canvas& canvas, const LaneContent& content, double bottom, const TimeAxis& axis) {
  struct Column {
    double requests = 0;
    double waited = 0;
  };
  std::array<Column, kHistogramColumns> columns{};
  const auto column_at = [&axis](Time time) {
    return std::min(static_cast<size_t>(axis.x(time) * kHistogramColumns), kHistogramColumns - 1);
  };
  double highest = 0;
  for (const LaneContent::Load& load : content.loads) {
    const size_t first = column_at(load.from);
    const size_t last = column_at(load.to);
    const auto shared_by = static_cast<double>(last - first + 1);
    for (size_t index = first; index <= last; ++index) {
      columns.at(index).requests += static_cast<double>(load.traffic.requests) / shared_by;
      columns.at(index).waited += static_cast<double>(load.traffic.waited) / shared_by;
      highest = std::max(highest, columns.at(index).requests);
    }
  }
  for (size_t index = 0; index < columns.size(); ++index) {
    const auto draw_part = [&](double count, std::string_view style) {
      if (count <= 0) return;
      const double height = std::max(1.0, kHistogramHeight * count / highest);
      const auto left = static_cast<double>(index);
      canvas.box(left / kHistogramColumns, (left + 0.85) / kHistogramColumns, bottom - height, height, style);
    };
    draw_part(columns.at(index).requests, "request load");
    draw_part(columns.at(index).waited, "request load waited");
  }
}

}  // namespace

void draw_request(Canvas& canvas, const Record& request, double y, const TimeAxis& axis,
                  std::string_view tip) {
  const record::Request& what = *request.as<record::Request>();
  const Time sent = std::min(what.sent, request.at);
  Canvas parts;
  if (sent > what.asked) parts.bar(axis.x(what.asked), axis.x(sent), y, "wait");
  if (what.sent != kNever) {
    parts.bar(axis.x(sent), axis.x(request.at), y, is_write(what) ? "flight write" : "flight");
  }
  // A write may also take effect after its caller has given up.
  const bool commits = what.committed || (is_write(what) && what.served > request.at);
  const bool routine = what.status == Status::kOk && weight_of(request) == Weight::kNoise;
  if (commits && !routine && axis.holds(what.served)) parts.symbol("notch", axis.x(what.served), y, "commit");
  if (what.status != Status::kOk && axis.holds(request.at))
    parts.symbol("cross", axis.x(request.at), y, Traffic::of(request).declined() > 0 ? "declined" : "bad");
  canvas.group(parts, routine ? "request routine" : "request", tip);
}

RequestRows draw_requests(Canvas& canvas, const LaneContent& content, size_t most, double top,
                          const RunView& run, const TimeAxis& axis) {
  RowPacker packer;
  std::vector<std::pair<const Record*, size_t>> bars;
  for (const Record* request : content.requests) {
    if (bars.size() == most) break;
    const std::optional<size_t> row = packer.place(request->as<record::Request>()->asked, request->at);
    if (row) bars.emplace_back(request, *row);
  }
  // The most important are drawn last, on top.
  std::ranges::reverse(bars);
  for (const auto& [request, row] : bars) {
    draw_request(canvas, *request, top + kRequestRowHeight * (static_cast<double>(row) + 0.5), axis,
                 run.tell(*request));
  }
  RequestRows rows{kRequestRowHeight * static_cast<double>(packer.rows()),
                   std::max<int64_t>(0, content.traffic.requests - std::ssize(bars))};
  if (rows.folded > 0) {
    rows.height += kHistogramHeight + 3;
    draw_histogram(canvas, content, top + rows.height, axis);
  }
  return rows;
}

}  // namespace scalerace::html
