#include "scenarios/format/examples.h"

#include "cli/report.h"
#include "input/json_text.h"
#include "input/yaml_reader.h"
#include "scenarios/format/writer.h"

namespace scalerace::cli {
namespace {

class ExamplesCommand : public Command {
 public:
  Usage usage() override {
    return {
        "examples",
        "List the built-in examples, or print one",
        {"scalerace examples", "scalerace examples double-scale-down > my-incident.yaml"},
        {text_option("NAME", "", "The example to print, as a scenario file", name_), format_option(format_)}};
  }

  Exit run() override {
    if (name_) {
      const std::string_view text = example_named(*name_).text;
      print(format_ == Format::kJson ? to_json(parse_yaml(text, *name_)) : std::string(text));
    } else {
      print_result(examples(), format_, {});
    }
    return Exit::kClean;
  }

 private:
  std::optional<std::string> name_;
  Format format_ = Format::kText;
};

}  // namespace

std::unique_ptr<Command> make_examples() { return std::make_unique<ExamplesCommand>(); }

}  // namespace scalerace::cli
