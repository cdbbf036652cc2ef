#include "import/logs/logs.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <map>
#include <set>
#include <tuple>

#include "input/folder_walker.h"
#include "input/limits.h"
#include "input/text.h"
#include "models/autoscaler/settings.h"

namespace scalerace::logs {
namespace {

// By name, so that their order on the command line changes nothing; with whether the user named the file.
std::map<std::string, bool> list_files(const std::vector<std::string>& paths) {
  // A page is no log, and an earlier --html may have put one here.
  FolderWalker walker(
      [](const std::string& file) { return !is_one_of(extension_of(file), {".html", ".htm"}); });
  std::map<std::string, bool> files;
  for (const std::string& path : paths) {
    if (!is_folder(path)) {
      files[path] = true;
      continue;
    }
    for (std::string& file : walker.files_in(path)) files.try_emplace(std::move(file), false);
  }
  return files;
}

void read_files(const std::vector<std::string>& paths, Logs& logs, LineTexts* texts) {
  for (const auto& [path, named] : list_files(paths)) {
    // A copy of /var/log/containers holds links that lead nowhere.
    if (std::error_code broken; !named && !std::filesystem::exists(path, broken)) {
      logs.assumptions.push_back(path + " is a broken link, and is left out.");
      continue;
    }
    const size_t unread = logs.unread.size();
    const size_t facts = logs.facts.size();
    try {
      read_log_file(path, logs, texts);
    } catch (const NotALog&) {
      if (named) throw;
      logs.assumptions.push_back(path + " is not a log, and is left out.");
      logs.files.pop_back();
      logs.unread.resize(unread);
      logs.facts.resize(facts);
    }
  }
  if (std::ranges::all_of(logs.files, [](const FileSummary& file) { return file.lines == 0; })) {
    throw InputError({paths.size() == 1 && paths[0] != "-" ? paths[0] : ""}, "there is no log line to read",
                     kFormsRead);
  }
}

// Events repeat the autoscaler's log, less exactly.
void drop_events_that_are_logged(std::deque<Fact>& facts) {
  const auto is_logged = [](const Fact& fact) { return fact.actor == autoscaler::kActor && !fact.event; };
  const auto first = std::ranges::find_if(facts, is_logged);
  if (first == facts.end()) return;
  const Time from = first->at - 1s;
  const Time until = std::find_if(facts.rbegin(), facts.rend(), is_logged)->at;
  std::erase_if(facts, [&](const Fact& fact) {
    return fact.event && fact.actor == autoscaler::kActor && fact.kind != kPodDeleted && fact.at >= from &&
           fact.at <= until;
  });
}

// A program logs most of its Events after a line that says the same. One counts only without that line, as in
// an excerpt. Events are sent at a limited rate, so they may be minutes late.
void drop_echoes(std::deque<Fact>& facts) {
  constexpr Duration kLatest = 10min;
  using Subject = std::tuple<MessageKind, std::string_view, std::string_view, int>;
  const auto subject_of = [](const Fact& fact) {
    return Subject(fact.kind, *fact.group, after_last(*fact.name, '/'), fact.size);
  };
  std::set<MessageKind> echoed;
  for (const Fact& fact : facts) {
    if (fact.echo) echoed.insert(fact.kind);
  }
  std::map<Subject, int> nearby;
  std::vector<bool> repeated;
  auto oldest = facts.begin();
  auto next = facts.begin();
  const auto counts = [&](const Fact& line) {
    return !line.echo && !line.event && echoed.contains(line.kind);
  };
  for (const Fact& fact : facts) {
    for (; next != facts.end() && next->at <= fact.at + 1s; ++next) {
      if (counts(*next)) ++nearby[subject_of(*next)];
    }
    for (; oldest->at < fact.at - kLatest; ++oldest) {
      if (counts(*oldest) && --nearby[subject_of(*oldest)] == 0) nearby.erase(subject_of(*oldest));
    }
    repeated.push_back(fact.echo && nearby.contains(subject_of(fact)));
  }
  size_t kept = 0;
  for (size_t index = 0; index < facts.size(); ++index) {
    if (!repeated[index]) facts[kept++] = facts[index];
  }
  facts.resize(kept);
}

// Exports overlap. Within one file, only a time finer than seconds shows that two lines are one.
void drop_duplicates(std::deque<Fact>& facts) {
  constexpr std::ptrdiff_t kMostCompared = 1000;
  auto kept = facts.begin();
  auto same_time = facts.begin();
  for (const Fact& fact : facts) {
    if (same_time != kept && same_time->at != fact.at) same_time = kept;
    if (kept - same_time > kMostCompared) ++same_time;
    const bool known = std::any_of(same_time, kept, [&](const Fact& other) {
      return other.same_words(fact) && (other.source.file != fact.source.file || fact.at % 1ms != 0s);
    });
    if (!known) *kept++ = fact;
  }
  facts.erase(kept, facts.end());
}

// A flag or a wait is that of the program whose lines its process goes on to write, or else wrote before.
void attribute_common_lines(std::deque<Fact>& facts) {
  const auto attribute = [](auto fact, auto end) {
    std::map<uint32_t, Actor> programs;
    for (; fact != end; ++fact) {
      if (!is_common(fact->kind)) {
        programs[fact->process] = fact->actor;
      } else if (fact->actor == actors::kCluster && programs.contains(fact->process)) {
        fact->actor = programs[fact->process];
      }
    }
  };
  attribute(facts.rbegin(), facts.rend());
  attribute(facts.begin(), facts.end());
}

void count_from_start(Logs& logs) {
  if (logs.facts.empty()) return;
  const Time start = logs.facts.front().at;
  if (logs.facts.front().clock == Clock::kUtc) logs.start = ClockTime(start);
  for (Fact& fact : logs.facts) fact.at -= start;
  limits::enforce(std::chrono::ceil<std::chrono::days>(logs.span()).count(), limits::kDuration / 24h,
                  "days that the logs span", {}, "Give the logs of one incident, and check --year.");
}

}  // namespace

Logs read_logs(const LogRequest& request) {
  const Zone zone = request.zone ? find_zone(*request.zone) : Zone();
  Logs logs;
  read_files(request.paths, logs, request.texts);
  logs.words->close();
  date_facts(logs, request.year, zone);
  std::ranges::stable_sort(logs.facts, {}, &Fact::order);
  drop_events_that_are_logged(logs.facts);
  drop_echoes(logs.facts);
  drop_duplicates(logs.facts);
  attribute_common_lines(logs.facts);
  count_from_start(logs);
  return logs;
}

}  // namespace scalerace::logs
