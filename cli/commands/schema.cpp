#include "cli/console.h"
#include "scenarios/format/writer.h"

namespace scalerace::cli {
namespace {

class SchemaCommand : public Command {
 public:
  Usage usage() override {
    return {"schema",
            "Print the JSON Schema of scenario files, for editors",
            {"scalerace schema > scenario.schema.json"},
            {}};
  }

  Exit run() override {
    print(scenario_schema());
    return Exit::kClean;
  }
};

}  // namespace

std::unique_ptr<Command> make_schema() { return std::make_unique<SchemaCommand>(); }

}  // namespace scalerace::cli
