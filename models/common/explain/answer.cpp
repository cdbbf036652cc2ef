#include "models/common/explain/answer.h"

#include <algorithm>
#include <map>
#include <utility>

namespace scalerace::explain {
namespace {

// Several questions can lead to the same reason. It keeps its first place and its greatest blame.
void fold_repeats(Reasons& reasons) {
  Reasons folded;
  std::map<std::pair<std::string, std::string>, size_t> places;
  for (Reason& reason : reasons) {
    const auto [place, is_new] = places.try_emplace({reason.rule, reason.message}, folded.size());
    if (is_new) {
      folded.push_back(std::move(reason));
    } else if (reason.blame > folded[place->second].blame) {
      folded[place->second] = std::move(reason);
    }
  }
  reasons = std::move(folded);
}

// A placement rule only narrows the choice, so the summary also says why what is left does not serve.
std::string headline_of(const Reason& cause, const Reasons& reasons) {
  if (cause.blame != Blame::kPlacement) return cause.headline;
  const auto besides = [](const Reason& one) {
    return one.blame == Blame::kPlacement ? Blame::kNone : one.blame;
  };
  const Reason& next = *std::ranges::max_element(reasons, {}, besides);
  if (besides(next) == Blame::kNone || next.headline.empty()) return cause.headline;
  return cause.headline + ", and " + next.headline;
}

}  // namespace

Reason blamed(Reason reason, Blame blame, std::string headline, SettingValues lift) {
  reason.blame = blame;
  reason.headline = std::move(headline);
  reason.lift = std::move(lift);
  return reason;
}

void limit_blame(Reasons& reasons, size_t first, Blame most) {
  for (size_t index = first; index < reasons.size(); ++index)
    reasons[index].blame = std::min(reasons[index].blame, most);
}

Blame most_blame(const Reasons& reasons) {
  return reasons.empty() ? Blame::kNone : std::ranges::max_element(reasons, {}, &Reason::blame)->blame;
}

void conclude(Answer& answer) {
  fold_repeats(answer.reasons);
  for (Reason& reason : answer.reasons) {
    if (reason.blame < Blame::kSuspect) reason.lift.clear();
  }
  if (most_blame(answer.reasons) == Blame::kNone) return;
  const auto cause = std::ranges::max_element(answer.reasons, {}, &Reason::blame);
  answer.cause = static_cast<size_t>(cause - answer.reasons.begin());
  if (!cause->lift.empty()) answer.lift = Lift{{cause->rule}, cause->lift};
  const std::string headline = headline_of(*cause, answer.reasons);
  if (headline.empty()) return;
  answer.summary += (answer.summary.find(": ") == std::string::npos ? ": " : ", and ") + headline;
}

}  // namespace scalerace::explain
