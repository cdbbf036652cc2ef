#include "input/yaml_reader.h"

#include <doctest/doctest.h>
#include <fmt/core.h>

#include "scenarios/format/writer.h"
#include "tests/support/refusal.h"

namespace scalerace {
namespace {

using doctest::Contains;

doctest::String yaml_refusal(const std::string& text) {
  return testing::refusal_of([&] { parse_yaml(text, "f"); });
}

TEST_CASE("scalars stay as written, with their lines") {
  const Value document = parse_yaml("# comment\nversion: 1.30\nblock:\n  text: 'null'\n  none: ~\n", "f");
  CHECK(document["version"].text() == "1.30");
  CHECK(document["block"].where().line == 3);
  CHECK(document["block"]["text"].text() == "null");
  CHECK(document["block"]["text"].where().line == 4);
  CHECK(document["block"]["none"].is_null());
}

TEST_CASE("a file reads alike however it was saved") {
  const std::string clean = "a: [1, x]\nb: {c: 2}\n";
  std::string utf16 = "\xff\xfe";
  for (const char letter : clean) utf16 += {letter, '\0'};
  for (const std::string& text : {"\xef\xbb\xbf" + clean, "---\n" + clean + "...\n---\n", utf16,
                                  std::string("a: [1, x]\r\nb:\r\n  c: '2'\r\n"),
                                  std::string("{\n\t\"a\":[1,\"x\"],\n\t\"b\":{\"c\":2}\n}")}) {
    CHECK(parse_yaml(text, "f") == parse_yaml(clean, "f"));
  }
}

TEST_CASE("a map's own keys win over those it inherits, and earlier sources over later") {
  const Value document = parse_yaml("x: &x {a: 1, b: 1}\ny: &y {b: 2, c: 2}\nz: {<<: [*x, *y], a: 3}\n", "f");
  CHECK(to_inline_yaml(document["z"]) == "{a: 3, b: 1, c: 2}");
}

TEST_CASE("bad YAML is refused at its line") {
  CHECK(yaml_refusal("a: 1\nb: 2\na: 3\n") == Contains("f:3: duplicate key `a`, first on line 1"));
  CHECK(yaml_refusal("a:\n\tb: 1\n") == Contains("f:2: not valid YAML"));
  CHECK(yaml_refusal("a: 1\nb: caf\xe9 x\n") == Contains("f:2: not UTF-8"));
  CHECK(yaml_refusal("a:\xc2\xa0x\nb: 2\n") == Contains("no-break spaces"));
  CHECK(yaml_refusal("a: *b\n") == Contains("f:1: this alias"));
  CHECK(yaml_refusal("a: &a [*a]\n") == Contains("has no anchor"));
  CHECK(yaml_refusal("a: 1\n---\nb: 2\n") == Contains("f:3: a second document"));
  CHECK(yaml_refusal("a: 1\n{{- if .x }}\nb: 2\n") == Contains("unrendered template"));
}

// Each as `line:content`, read as a stream.
std::string documents_in(const std::string& text, DocumentVisitor visitor = {}) {
  std::string seen;
  visitor.document = [&](const Value& one) {
    seen += fmt::format("{}:{} ", one.where().line, to_inline_yaml(one));
  };
  visit_yaml(source_of(text), "f", visitor);
  return seen;
}

TEST_CASE("JSON that is not YAML is read, with its lines and its numbers as written") {
  const std::string long_key(2000, 'k');
  const Value document = parse_yaml(
      "{\"a\": \"\\ud83d\\ude80\x7f\xc2\x85\",\n\"n\"\n: 1.30\n,\"" + long_key + "\":\n[null]}", "f");
  CHECK(document["a"].text() == "\xf0\x9f\x9a\x80\x7f\xc2\x85");
  CHECK(document["n"].text() == "1.30");
  CHECK(document["n"].where().line == 3);
  CHECK(document[long_key].where().line == 4);
  CHECK(yaml_refusal("{\"a\": 1,\n\"a\": 2}") == Contains("f:2: duplicate key `a`"));
  CHECK(yaml_refusal(std::string(102, '[') + std::string(102, ']')) == Contains("depth of nesting"));
}

TEST_CASE("documents follow each other as jq and cat leave them") {
  const std::string mark(kByteOrderMark);
  const std::string first = R"({"a": 1})";
  const std::string second = R"({"b": 2})";
  CHECK(documents_in(first + second + "\t") == "1:{a: 1} 1:{b: 2} ");
  for (const std::string& text :
       {first + "\r\n\r\n" + second, first + " # one\n---\n" + second + "\n...\n# end",
        first + "\n---\nb: 2\n", first + "\n\n" + mark + "b: 2", "{a: 1}\n---\n" + second,
        R"({"a": 1,})" + ("\n---\n" + second), mark + "a: 1\n---\n" + mark + "b: 2\n",
        mark + "a: 1\n" + mark + "---\nb: 2\n", "a: 1\n\n" + mark + second}) {
    CAPTURE(text);
    CHECK(documents_in(text) == "1:{a: 1} 3:{b: 2} ");
  }
  const doctest::String refusal = testing::refusal_of([&] { documents_in(first + "\n\n{\"b\": \"secret"); });
  CHECK(refusal == Contains("f:3: not valid JSON"));
  CHECK(refusal != Contains("secret"));
}

TEST_CASE("a long document is JSON by its beginning, unless the whole text is at hand") {
  const std::string beginning = "{\"a\": 1," + std::string(3'000'000, '\n');
  CHECK(documents_in(beginning + R"("b": "\ud83d\ude80"} [2])").ends_with(" 3000001:[2] "));
  CHECK(parse_yaml(beginning + "b: 2}", "f")["b"].text() == "2");
}

TEST_CASE("where duplicate keys are allowed the last wins, but no object is lost") {
  std::vector<int> lines;
  const DocumentVisitor lenient{
      .duplicate = [&](const Member& one) { lines.push_back(one.value.where().line); }};
  CHECK(documents_in("a: {x: 1}\nb: 2\na: 3\na: {z: 4}\n", lenient) == "1:{b: 2, a: {z: 4}} ");
  CHECK(lines == std::vector{3, 4});
  for (const char* text : {"kind: Job\nkind: Pod\n", "- metadata: {name: a}\n  metadata: {name: b}\n"}) {
    CHECK(testing::refusal_of([&] { documents_in(text, lenient); }) == Contains("f:2: duplicate key"));
  }
}

TEST_CASE("a template's placeholder in place of a value is text") {
  CHECK(parse_yaml("a: {{ .Values.x }}\n", "f")["a"].text() == "{{ .Values.x }}");
}

TEST_CASE("nesting and aliases are limited") {
  CHECK(yaml_refusal(std::string(5000, '[')) == Contains("depth of nesting"));
  std::string wide = "a0: &a0 [x]\n";
  std::string deep = wide;
  for (int level = 1; level < 200; ++level) {
    wide += fmt::format("a{0}: &a{0} [*a{1}, *a{1}, *a{1}]\n", level, level - 1);
    deep += fmt::format("a{0}: &a{0} [*a{1}]\n", level, level - 1);
  }
  CHECK(yaml_refusal(wide) == Contains("values that aliases stand for"));
  CHECK(yaml_refusal(deep) == Contains("depth of nesting"));
}

TEST_CASE("a List's items come one at a time, before the List") {
  std::vector<std::string> seen;
  visit_yaml(source_of("kind: PodList\nitems: [{n: 1}, {n: 2}]\nlast: x\n---\n---\nkind: Node\n"), "f",
             {.document = [&](const Value& whole) { seen.push_back(to_inline_yaml(whole)); },
              .item = [&](const Value& item,
                          const Value& head) { seen.push_back(head["kind"].text() + item["n"].text()); }});
  CHECK(seen == std::vector<std::string>{"PodList1", "PodList2", "{kind: PodList, items: [], last: x}",
                                         "{kind: Node}"});
}

TEST_CASE("changing a copy leaves the original alone") {
  const Value original = parse_yaml("a: {b: [1]}", "f");
  Value copy = original;
  copy.edit("a").edit("b").edit(0) = Value::integer(2);
  CHECK(to_inline_yaml(original) == "{a: {b: [1]}}");
  CHECK(to_inline_yaml(copy) == "{a: {b: [2]}}");
}

TEST_CASE("a merge patch merges maps, replaces lists and removes nulls") {
  const Value merged = merge_patch(parse_yaml("{a: {b: 1, c: 2}, d: [1, 2]}", "f"),
                                   parse_yaml("{a: {b: null, e: {f: null}}, d: [3]}", "g"));
  CHECK(to_inline_yaml(merged) == "{a: {c: 2, e: {}}, d: [3]}");
  CHECK(merged["a"]["c"].where().file == "f");
  CHECK(merged["d"].where().file == "g");
}

}  // namespace
}  // namespace scalerace
