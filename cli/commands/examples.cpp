#include "scenarios/format/examples.h"

#include "cli/report.h"
#include "input/json_text.h"
#include "input/yaml_reader.h"
#include "scenarios/format/writer.h"

namespace scalerace::cli {
namespace {

Exit run_examples(const Arguments& given) {
  if (given.name) {
    const std::string_view text = example_named(*given.name).text;
    print(given.format == Format::kJson ? to_json(parse_yaml(text, *given.name)) : std::string(text));
  } else {
    print_result(examples(), given.format, {});
  }
  return Exit::kClean;
}

}  // namespace

Command make_examples(Arguments& given) {
  return {
      "examples",
      "List the built-in examples, or print one",
      {"scalerace examples", "scalerace examples double-scale-down > my-incident.yaml"},
      {text_option("NAME", "", "The example to print, as a scenario file", given.name), format_option(given)},
      [&given] { return run_examples(given); }};
}

}  // namespace scalerace::cli
