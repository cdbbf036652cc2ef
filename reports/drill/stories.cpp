#include "reports/drill/stories.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <tuple>

#include "input/words.h"

namespace scalerace::reports {
namespace {

using drill::Finding;
using drill::Harm;

std::string harm_to(const std::vector<std::string>& subjects, const Finding& finding) {
  const std::string names = list_of(subjects);
  const bool is_one = subjects.size() == 1;
  switch (finding.harm) {
    case Harm::kDown: return names + (is_one ? " is down" : " are down");
    case Harm::kBlocked: return fmt::format("a drain of {} is blocked", names);
    case Harm::kOverloaded: return names + (is_one ? " is overloaded" : " are overloaded");
    case Harm::kWaiting:
      return finding.of_group ? "pods wait for nodes of " + names : fmt::format("pods of {} wait", names);
    case Harm::kIdle: return fmt::format("idle nodes of {} stay", names);
    case Harm::kViolation: break;
  }
  return fmt::format("{} {} {}", names, is_one ? "violates" : "violate",
                     name_of(finding.check.value_or(CheckKind())));
}

std::string describe_edit(const drill::Edit& edit) {
  std::string change = fmt::format("set {} to {}", edit.path, edit.value);
  if (edit.value == "null") change = "remove " + edit.path;
  if (!edit.words.empty()) change = edit.words;
  return edit.where.file.empty() ? change : fmt::format("{}: {}", to_string(edit.where), change);
}

std::string settings_of(const Finding& finding) {
  std::string settings;
  for (const drill::Edit& edit : finding.fix) settings += edit.setting() + "\n";
  return settings;
}

class Storyteller {
 public:
  void add(drill::Drill drill, const Finding& finding) {
    // Without a fix, only the drill ties two findings of one subject together.
    const std::string remedy =
        finding.fix.empty() && !finding.at_rest ? std::string(name_of(drill)) : settings_of(finding);
    const auto [by_remedy, has_own_remedy] =
        by_remedy_.try_emplace({finding.subject, remedy}, stories_.size());
    if (!has_own_remedy) return add_drill(stories_[by_remedy->second], drill);
    const auto [by_cause, has_own_cause] =
        by_cause_.try_emplace({drill, finding.harm, finding.cause, finding.fix.empty()}, stories_.size());
    by_remedy->second = by_cause->second;
    if (has_own_cause) return stories_.push_back({drill, &finding});
    stories_[by_cause->second].alike.push_back(&finding);
  }

  std::vector<DrillStory> stories() && { return std::move(stories_); }

 private:
  static void add_drill(DrillStory& story, drill::Drill drill) {
    if (drill != story.drill && std::ranges::count(story.other_drills, name_of(drill)) == 0)
      story.other_drills.emplace_back(name_of(drill));
  }

  std::vector<DrillStory> stories_;
  std::map<std::pair<std::string, std::string>, size_t> by_remedy_;
  std::map<std::tuple<drill::Drill, Harm, std::string, bool>, size_t> by_cause_;
};

}  // namespace

std::string describe_harm(const Finding& finding) { return harm_to({finding.subject}, finding); }

std::string describe_length(const Finding& finding, Duration length) {
  if (finding.harm == Harm::kViolation) return "";
  return fmt::format(" for {}{}", finding.unending ? "at least " : "",
                     format_duration(std::chrono::ceil<std::chrono::seconds>(length)));
}

std::string DrillStory::headline() const {
  std::vector<std::string> subjects{worst->subject};
  for (const Finding* other : alike) subjects.push_back(other->subject);
  std::string text = harm_to(subjects, *worst);
  if (worst->at_rest) return text + " even without a fault";
  std::string length = describe_length(*worst, worst->length);
  if (!alike.empty() && !worst->unending && !length.empty()) length.insert(std::size(" for"), "up to ");
  // The others may have met another node or zone.
  const bool is_one_run = std::ranges::all_of(
      alike, [this](const Finding* other) { return other->misfortune == worst->misfortune; });
  text += length + (is_one_run ? " when " + worst->misfortune : fmt::format(" in {}", name_of(drill)));
  return other_drills.empty() ? text : fmt::format("{}; also in {}", text, list_of(other_drills, 7));
}

std::vector<std::string> DrillStory::fix() const {
  if (worst->fix.empty()) return {"none of the changes that were tried ends it"};
  std::vector<std::string> sentences;
  for (const drill::Edit& edit : worst->fix) sentences.push_back(describe_edit(edit));
  const auto others = std::ranges::count_if(
      alike, [this](const Finding* other) { return settings_of(*other) != settings_of(*worst); });
  if (others > 0)
    sentences.push_back(fmt::format("that is for {}; --format json has the fix for {}", worst->subject,
                                    count_of(others, "other")));
  return sentences;
}

std::vector<DrillStory> drill_stories(const drill::Result& result) {
  std::vector<std::pair<drill::Drill, const Finding*>> all;
  for (const drill::DrillResult& one : result.drills) {
    for (const Finding& finding : one.findings) all.emplace_back(one.drill, &finding);
  }
  std::ranges::stable_sort(all, drill::is_worse,
                           [](const auto& one) -> const Finding& { return *one.second; });
  Storyteller teller;
  for (const auto& [drill, finding] : all) teller.add(drill, *finding);
  return std::move(teller).stories();
}

}  // namespace scalerace::reports
