#pragma once

#include "analysis/diff/diff.h"

// What a diff found, in words.
namespace scalerace::reports {

// One harm to one subject, in all the drills that show it.
struct HarmStory {
  std::string what;                     // such as `web is down for 6m in node-loss`
  std::string why;                      // a sentence; may be empty
  std::vector<size_t> changes;          // that cause it
  std::vector<std::string> acceptance;  // the options that let it pass; may be empty
  bool accepted = false;
};

// The worst first, and those that are accepted last.
std::vector<HarmStory> harm_stories(const DiffResult& result);

// The scenario's name, or its file if another has that name too.
std::string trial_label(const DiffResult& result, const DiffTrial& trial);

std::string describe_rise(double before, double after);  // such as `+25%`

std::string shown_value(const SettingChange& change, const std::optional<std::string>& value);

// Such as `workloads.web.replicas from 3 to 1`, or `the removal of workloads.web.hpa`.
std::string describe_change(const SettingChange& change);

}  // namespace scalerace::reports
