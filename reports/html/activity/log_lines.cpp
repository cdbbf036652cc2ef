#include "reports/html/activity/log_lines.h"

#include "reports/timeline_report.h"

namespace scalerace::html {
namespace {

std::string anchor_of(logs::Source source) { return fmt::format("line-{}-{}", source.file, source.entry); }

}  // namespace

LogLines::LogLines(const Timeline& timeline, const logs::LineTexts& texts)
    : timeline_(timeline), texts_(texts), file_names_(reports::short_file_names(timeline)) {}

std::optional<logs::Source> LogLines::source_of(RecordId record) const {
  if (!record.valid() || record.index() >= timeline_.trace->size()) return std::nullopt;
  const logs::Source source = timeline_.step(record).source;
  return source.line > 0 ? std::optional(source) : std::nullopt;
}

std::string LogLines::place_of(logs::Source source) const {
  return fmt::format("{}:{}", file_names_.at(source.file), source.line);
}

Tip LogLines::cite(RecordId record) {
  const std::optional<logs::Source> source = source_of(record);
  if (!source) return {};
  cited_.try_emplace(*source);
  return {place_of(*source), anchor_of(*source)};
}

std::string LogLines::text_of(RecordId record) const {
  const std::optional<logs::Source> source = source_of(record);
  if (!source) return {};
  std::map<logs::Source, std::string> one{{*source, {}}};
  texts_.look_up(one);
  return one.begin()->second;
}

bool LogLines::is_inferred(RecordId record) const {
  return source_of(record) && timeline_.step(record).evidence != logs::Evidence::kSeen;
}

Markup LogLines::list() {
  if (cited_.empty()) return {};
  texts_.look_up(cited_);
  Markup lines;
  for (const auto& [source, text] : cited_) {
    lines.add("<p class='log-line' id='{0}'><a href='#{0}'>{1}</a> <code>{2}</code></p>", anchor_of(source),
              place_of(source), text);
  }
  return Markup("<h2>The log lines behind the marks</h2><div class='log-lines' tabindex='0'>{}</div>", lines);
}

}  // namespace scalerace::html
