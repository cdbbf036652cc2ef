#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "analysis/timeline/timeline.h"
#include "import/logs/line_texts.h"
#include "reports/html/drawing/canvas.h"

namespace scalerace::html {

// The log lines behind a timeline's records. It notes which of them a page cites, and lists only those.
class LogLines {
 public:
  LogLines(const Timeline& timeline, const logs::LineTexts& texts);

  // Such as `ca.log:145`, with the link to it in the list. Empty if the record has no line.
  Tip cite(RecordId record);
  std::string text_of(RecordId record) const;
  // Whether the record is only the likeliest reading of its line.
  bool is_inferred(RecordId record) const;

  // The section that the links lead to.
  Markup list();

 private:
  std::optional<logs::Source> source_of(RecordId record) const;
  std::string place_of(logs::Source source) const;

  const Timeline& timeline_;
  const logs::LineTexts& texts_;
  std::vector<std::string> file_names_;
  std::map<logs::Source, std::string> cited_;
};

}  // namespace scalerace::html
