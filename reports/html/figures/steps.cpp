#include <algorithm>

#include "input/words.h"
#include "reports/html/drawing/row.h"
#include "reports/html/figures/figure.h"
#include "reports/html/figures/request_marks.h"

namespace scalerace::html {
namespace {

// A row for each step, in the order of their numbers. They go down to the right, like the spans of a trace.
class StepDrawer {
 public:
  StepDrawer(const RunView& run, const TimeAxis& axis, const Chain& chain)
      : run_(run), axis_(axis), chain_(chain), rows_(chain.size()) {}

  Markup draw() {
    for (size_t index = 0; index < chain_.size(); ++index) {
      describe(index);
      draw_duration(chain_[index].told->record, rows_[index]);
      for (const size_t cause : chain_[index].causes) draw_arrow(cause, index);
    }
    Markup steps("<div class='legend'><b>The steps that led to it</b>{}</div>", key());
    for (const Row& row : rows_) steps.add(draw_row(row));
    return steps;
  }

 private:
  void describe(size_t index) {
    const ChainStep& step = chain_[index];
    const Record& record = step.told->record;
    Row& row = rows_[index];
    row.from = row.to = axis_.share(record.at);
    row.style = record.is<record::TargetChanged, record::ReplicasChanged>() ? "step strong" : "step";
    row.pin = number_pin(index + 1, step.violates, run_.tip(record.id, whole_sentence(index)));
    row.words.add("<span class='quiet'>{} {}:</span> <span class='what'>{}</span>", axis_.format(record.at),
                  run_.who(record.actor), step.told->message);
    if (const std::string truth = correction(record, step.beliefs); !truth.empty())
      row.words.add(" <em>({})</em>", truth);
    row.words.add(run_.source(record.id));
  }

  std::string whole_sentence(size_t index) const {
    const ChainStep& step = chain_[index];
    const Record& record = step.told->record;
    std::string text = fmt::format("Step {}, {} {}: {}", index + 1, axis_.format(record.at),
                                   run_.who(record.actor), step.told->message);
    if (const std::string truth = correction(record, step.beliefs); !truth.empty()) text += "; " + truth;
    std::vector<std::string> causes;
    for (const size_t cause : step.causes) causes.push_back(std::to_string(cause + 1));
    if (causes.empty()) return text;
    return fmt::format("{}. It follows from step{} {}", text, causes.size() > 1 ? "s" : "",
                       list_of(causes, causes.size()));
  }

  // How long a request, a fault or a delay took stands under its sentence.
  void draw_duration(const Record& record, Row& row) {
    if (const auto* request = record.as<record::Request>();
        request && axis_.meets(request->asked, record.at)) {
      draw_request(row.under, record, kUnderY, axis_, {});
      traffic_ += Traffic::of(record);
    }
    if (axis_.holds(record.at) && draw_lateness(row.under, record, kUnderY, axis_)) any_late_ = true;
    const std::vector<Occurrence>& events = run_.activity.events;
    const auto fault =
        std::ranges::find(events, record.id, [](const Occurrence& each) { return each.began.id; });
    if (fault == events.end() || fault->to == record.at || !axis_.meets(record.at, fault->to)) return;
    row.under.box(axis_.x(record.at), axis_.x(fault->to), kUnderY - 3, 4, "fault");
    any_fault_ = true;
  }

  // It turns between two rows, where it passes fewest sentences. Rows differ in height, so each has its part.
  void draw_arrow(size_t cause, size_t effect) {
    const double from = axis_.x(chain_[cause].told->record.at);
    const double to = axis_.x(chain_[effect].told->record.at);
    const size_t turn = to > 0.5 ? cause + 1 : effect;
    const auto down = [](Row& row, double x, double top) {
      row.behind.draw(
          Markup("<line class='arrow' x1='{0:.7g}%' y1='{1}' x2='{0:.7g}%' y2='100%'/>", x * 100, top));
    };
    down(rows_[cause], from, kPinY);
    for (size_t row = cause + 1; row < effect; ++row) down(rows_[row], row < turn ? from : to, 0);
    rows_[turn].behind.line(from, 0.5, to, 0.5, "arrow");
    rows_[effect].behind.line(to, 0, to, kPinY, "arrow tip");
    any_arrow_ = true;
  }

  Markup key() const {
    Markup keys;
    if (any_arrow_) keys.add(line_key("arrow", "led to"));
    if (any_fault_) keys.add(line_key("fault", "the fault lasts"));
    return keys.add(request_key(traffic_, any_late_));
  }

  const RunView& run_;
  TimeAxis axis_;
  const Chain& chain_;
  std::vector<Row> rows_;
  Traffic traffic_;
  bool any_late_ = false;
  bool any_fault_ = false;
  bool any_arrow_ = false;
};

}  // namespace

Markup draw_steps(const RunView& run, const TimeAxis& axis, const Chain& chain) {
  return chain.empty() ? Markup() : StepDrawer(run, axis, chain).draw();
}

}  // namespace scalerace::html
