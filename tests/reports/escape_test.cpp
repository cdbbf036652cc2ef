#include "reports/document/escape.h"
#include "reports/document/shell.h"

#include <doctest/doctest.h>

namespace scalerace::reports {
namespace {

TEST_CASE("nothing printable can act on a terminal") {
  CHECK(printable("\x1b[31mred\a") == "\\x1b[31mred\\x07");
  CHECK(printable("a\nb\tc") == "a b c");
  CHECK(printable("\xc2\x9b") == "\\x9b");
  CHECK(printable("zon\xc3\xa9 \xe2\x80\xa8") == "zon\xc3\xa9 \\u2028");
  CHECK(printable("\xff\xc3(") == "\\xff\\xc3(");
}

TEST_CASE("Markdown stays text") {
  CHECK(escape_markdown("a|b </script> [x](y) `c` *d*") == R"(a\|b &lt;/script> \[x\](y) \`c\` \*d\*)");
  CHECK(escape_markdown("# title") == "\\# title");
  CHECK(escape_markdown("    1. item") == "1\\. item");
  CHECK(escape_markdown("@all") == "@&#8203;all");
  CHECK(escape_markdown("6 -> 3, 1.5s, -2%") == "6 -> 3, 1.5s, -2%");
}

TEST_CASE("Mermaid and XML stay text") {
  CHECK(escape_mermaid("a;b #1 <b> %% ```") == "a#59;b #35;1 #60;b#62; #37;#37; #96;#96;#96;");
  CHECK(escape_xml("]]> <a b=\"c\"> & \x01") == "]]&gt; &lt;a b=&quot;c&quot;&gt; &amp; \\x01");
}

TEST_CASE("a cell is never a formula") {
  for (const std::string text : {"=cmd", "+1+1", "-1+1", "@SUM(A1)", " =cmd"})
    CHECK(escape_csv(text) == "'" + text);
  CHECK(escape_csv("\t=cmd") == "' =cmd");
  CHECK(escape_csv("a,\"b\"") == R"("a,""b""")");
  CHECK(escape_csv("10m") == "10m");
}

TEST_CASE("a command keeps its words") {
  CHECK(shell_command({"run", "a.yaml", "x=1", ""}) == "run a.yaml x=1 ''");
  CHECK(shell_command({"it's $(x)"}) == R"('it'\''s $(x)')");
  CHECK(shell_command({"a\n'"}) == R"($'a\x0a\x27')");
}

}  // namespace
}  // namespace scalerace::reports
