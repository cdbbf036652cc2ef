#include "reports/html/figures/lanes.h"

#include <algorithm>
#include <array>

#include "input/words.h"
#include "models/all/models.h"
#include "reports/html/figures/requests.h"

namespace scalerace::html {
namespace {

constexpr size_t kMostBars = 300;   // in a lane
constexpr size_t kMostMarks = 150;  // likewise
constexpr double kStepHeight = 28;
constexpr double kArrowRise = 16.5;         // from the gap between two steps to the middle of one
constexpr double kFinestLoops = 1.0 / 400;  // of the axis
constexpr Duration kLateFrom = 1s;

class LaneDrawer {
 public:
  LaneDrawer(const RunView& run, const TimeAxis& axis, const Chain& chain)
      : run_(&run), axis_(axis), chain_(&chain), step_y_(chain.size()) {}

  void draw(Figure& figure) {
    // Roles are declared in the order in which lanes are shown.
    std::vector<Actor> lanes = all_actors();
    std::ranges::stable_sort(lanes, {}, [](Actor actor) { return actor->role; });
    for (const Actor actor : lanes) draw_lane(actor);
    if (y_ == 0) return;
    draw_arrows();
    figure.add_track(canvas_.svg(y_ + 4, "What each controller did"));
    figure.add_note(key());
    figure.add_note(declined_note());
    figure.add_note(folded_note());
  }

 private:
  void draw_lane(Actor actor) {
    const LaneContent content = lane_content(run_->activity(), actor, axis_);
    const auto by_actor = [actor](const ChainStep& step) { return step.told->record.actor == actor; };
    const bool in_chain = std::ranges::any_of(*chain_, by_actor);
    const bool bystander = !chain_->empty() && actor->role == Role::kSurroundings;
    if (!in_chain && (content.empty() || bystander)) return;

    y_ += 4;
    canvas_.grid_line(y_, {});
    canvas_.heading(
        y_ + 11,
        Markup().add("<b>{}</b> <span class='quiet'>{}{}</span>", run_->who(actor), describe_traffic(content),
                     run_->source_of && content.traffic.requests > 0 ? ", as far as logged" : ""));
    y_ += 21;
    if (const auto loops = run_->activity().loops.find(actor); loops != run_->activity().loops.end())
      draw_loops(loops->second);
    draw_actions(content);
    const RequestRows rows = draw_requests(canvas_, content, kMostBars, y_, *run_, axis_);
    y_ += rows.height + (rows.height > 0 ? 3 : 0);
    folded_requests_ += rows.folded;
    traffic_ += content.traffic;
    for (size_t index = 0; index < chain_->size(); ++index) {
      if (by_actor((*chain_)[index])) draw_step(index);
    }
  }

  void draw_loops(const std::vector<LoopStretch>& stretches) {
    constexpr double kHeight = 14;
    double drawn_from = -1;
    for (const LoopStretch& stretch : stretches) {
      if (!axis_.meets(stretch.from, stretch.to)) continue;
      const double from = axis_.x(stretch.from);
      const double to = axis_.x(stretch.to);
      if (to - drawn_from < kFinestLoops) {
        folded_loops_ += stretch.loops;
        continue;
      }
      drawn_from = from;
      std::string what(stretch.exit);
      if (what.empty()) what = stretch.idle ? "idle" : "started a change";
      const std::string all = fmt::format("{}: {}", count_of(stretch.loops, "loop"), what);
      const char* style = stretch.idle ? "loops" : "loops busy";
      canvas_.box(from, to, y_, kHeight, stretch.aborted ? "loops cut-short" : style,
                  fmt::format("{} to {}, {}", axis_.format(stretch.from), axis_.format(stretch.to), all));
      const std::string text = axis_.holds(stretch.from) && axis_.holds(stretch.to) ? all : "loops: " + what;
      if (to > from) {
        canvas_.label({from, y_ + 11, text, "inside", Anchor::kStart, (text_width(text) + 5) / (to - from)});
      }
    }
    if (drawn_from >= 0) y_ += kHeight + 3;
  }

  void draw_actions(const LaneContent& content) {
    const size_t count = std::min(content.actions.size(), kMostMarks);
    folded_actions_ += content.action_count - static_cast<int64_t>(count);
    if (count == 0) return;
    for (size_t index = count; index-- > 0;) {
      const Record& action = *content.actions[index];
      const std::vector<Belief> beliefs = beliefs_in(action, action.at, *run_);
      const std::string truth = correction(beliefs);
      const std::string tip = run_->tell(action) + (truth.empty() ? "" : "; " + truth);
      draw_lateness(action, y_ + 6);
      any_belief_ = any_belief_ || !beliefs.empty();
      const char* style = truth.empty() ? "action belief" : "action belief mistaken";
      canvas_.symbol(beliefs.empty() ? "diamond" : "ring", axis_.x(action.at), y_ + 6,
                     beliefs.empty() ? "action" : style, tip);
    }
    y_ += 14;
  }

  void draw_lateness(const Record& record, double y) {
    const Duration late = traits_of(record).late;
    if (late < kLateFrom) return;
    const double from = axis_.x(record.at - late);
    const double to = axis_.x(record.at);
    const std::string text = fmt::format("acted {} after the change", format_rounded(late));
    canvas_.bar(from, to, y, "late", text);
    if (to > from) {
      canvas_.label(
          {(from + to) / 2, y + 4, text, "value late-by", Anchor::kMiddle, text_width(text) / (to - from)});
    }
    any_late_ = true;
  }

  void draw_step(size_t index) {
    const ChainStep& step = (*chain_)[index];
    const Record& record = step.told->record;
    const double x = axis_.x(record.at);
    const double y = step_y_[index] = y_ + kStepHeight / 2 + 4;
    y_ += kStepHeight;
    // What the step took stands under its caption.
    if (record.as<record::Request>() != nullptr) {
      draw_request(canvas_, record, y + 13, axis_, step.told->message);
      y_ += 9;
    }

    Markup text;
    if (record.at < axis_.from) text.add("<i>{} earlier:</i>", format_rounded(axis_.from - record.at));
    text.add("<span title='{0}'>{0}</span>", step.told->message);
    if (const std::string truth = correction(step.beliefs); !truth.empty()) text.add("<em>{}</em>", truth);
    const bool writes_count = record.as<record::TargetChanged>() || record.as<record::ReplicasChanged>();
    canvas_.caption(x, y, text, writes_count ? "step strong" : "step");
    canvas_.badge(index + 1, x, y, step.violates ? "violates" : "");
  }

  // Arrows turn corners between the rows, so that none runs along a caption.
  void draw_arrows() {
    const auto x = [this](size_t index) { return axis_.x((*chain_)[index].told->record.at); };
    for (size_t index = 0; index < chain_->size(); ++index) {
      for (const size_t cause : (*chain_)[index].causes) {
        const double turn = step_y_[index] + (step_y_[cause] < step_y_[index] ? -kArrowRise : kArrowRise);
        canvas_.line(x(cause), step_y_[cause], x(cause), turn, "arrow");
        canvas_.line(x(cause), turn, x(index), turn, "arrow");
        canvas_.line(x(index), turn, x(index), step_y_[index], "arrow tip");
      }
    }
  }

  Markup key() const {
    Markup keys;
    keys.add("{}", symbol_key("diamond", "action", "action"));
    if (any_belief_) {
      keys.add("{}{}", symbol_key("ring", "action belief", "belief"),
               symbol_key("ring", "action belief mistaken", "belief that was not true"));
    }
    if (traffic_.requests > 0) {
      keys.add("{}{}{}{}", line_key("wait", "waits for the rate limiter"), line_key("flight", "read"),
               line_key("flight write", "write"), symbol_key("notch", "commit", "commit"));
    }
    if (traffic_.errors() > 0) keys.add("{}", symbol_key("cross", "bad", "error reply"));
    if (traffic_.declined() > 0) keys.add("{}", symbol_key("cross", "declined", "declined"));
    if (any_late_) keys.add("{}", line_key("late", "change not yet acted on"));
    if (!chain_->empty()) keys.add("{}", line_key("arrow", "led to"));
    return Markup().add("<div class='legend'>{}</div>", keys);
  }

  Markup declined_note() const {
    if (traffic_.declined() == 0) return {};
    Markup note;
    note.add("<p class='folded'>Grey crosses are answers that a healthy cluster gives too.");
    if (traffic_.conflicts > 0)
      note.add(
          " In a conflict, the object had changed since it was read, and its controller has to read it "
          "again.");
    if (traffic_.refused_evictions > 0)
      note.add(" An eviction that a disruption budget holds back is tried again until the drain times out.");
    if (traffic_.not_found > 0) note.add(" An object that was not found had mostly been deleted already.");
    return note.add("</p>");
  }

  Markup folded_note() const {
    std::vector<std::string> parts;
    if (folded_requests_ > 0)
      parts.push_back(count_of(folded_requests_, "request") + " (counted in the histograms)");
    if (folded_actions_ > 0) parts.push_back(count_of(folded_actions_, "action"));
    if (folded_loops_ > 0) parts.push_back(count_of(folded_loops_, "loop") + " too close to others");
    if (parts.empty()) return {};
    return Markup().add("<p class='folded'>Folded: {}. Failures, waits and writes are drawn first.</p>",
                        list_of(parts));
  }

  const RunView* run_;
  TimeAxis axis_;
  const Chain* chain_;
  Canvas canvas_;
  double y_ = 0;
  std::vector<double> step_y_;
  Traffic traffic_;  // of all lanes
  bool any_belief_ = false;
  bool any_late_ = false;
  int64_t folded_requests_ = 0;
  int64_t folded_actions_ = 0;
  int64_t folded_loops_ = 0;
};

}  // namespace

void add_lanes(Figure& figure, const RunView& run, const TimeAxis& axis, const Chain& chain) {
  LaneDrawer(run, axis, chain).draw(figure);
}

}  // namespace scalerace::html
