#include "cli/console.h"
#include "cli/manual/offers.h"

namespace scalerace::cli {

Command make_completion(Arguments& given) {
  Option shell = required(text_option("SHELL", "", "One of bash, fish, zsh", given.name));
  shell.choices = {"bash", "fish", "zsh"};
  const auto run = [&given] {
    if (given.name == "bash") print(bash_completion(documented_commands()));
    if (given.name == "fish") print(fish_completion(documented_commands()));
    if (given.name == "zsh") print(zsh_completion(documented_commands()));
    return Exit::kClean;
  };
  return {"completion",
          "Print the script that completes commands, options and names in a shell",
          {"source <(scalerace completion bash)", "scalerace completion fish | source"},
          {shell},
          run};
}

}  // namespace scalerace::cli
