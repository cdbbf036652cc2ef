#include "cli/console.h"
#include "cli/manual/man_page.h"
#include "cli/manual/offers.h"

namespace scalerace::cli {
namespace {

class ManCommand : public Command {
 public:
  Usage usage() override { return {"man", "Print the man page, in roff", {"scalerace man | man -l -"}, {}}; }

  Exit run() override {
    print(man_page(all_usages()));
    return Exit::kClean;
  }
};

}  // namespace

std::unique_ptr<Command> make_man() { return std::make_unique<ManCommand>(); }

}  // namespace scalerace::cli
