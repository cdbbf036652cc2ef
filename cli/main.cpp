#include "cli/command.h"

int main(int argc, char** argv) {
  return static_cast<int>(scalerace::cli::run_program({argv + 1, argv + argc}));
}
