#include "cli/console.h"
#include "cli/manual/completions.h"
#include "cli/manual/offers.h"

namespace scalerace::cli {
namespace {

class CompletionCommand : public Command {
 public:
  Usage usage() override {
    Option shell = required(text_option("SHELL", "", "One of bash, fish, zsh", shell_));
    shell.choices = {"bash", "fish", "zsh"};
    return {"completion",
            "Print the script that completes commands, options and names in a shell",
            {"source <(scalerace completion bash)", "scalerace completion fish | source"},
            {shell}};
  }

  Exit run() override {
    if (shell_ == "bash") print(bash_completion(all_usages()));
    if (shell_ == "fish") print(fish_completion(all_usages()));
    if (shell_ == "zsh") print(zsh_completion(all_usages()));
    return Exit::kClean;
  }

 private:
  std::optional<std::string> shell_;
};

}  // namespace

std::unique_ptr<Command> make_completion() { return std::make_unique<CompletionCommand>(); }

}  // namespace scalerace::cli
