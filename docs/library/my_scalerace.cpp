#include <scalerace/command_line.h>

#include "count_once.h"

int main(int argc, char** argv) {
  return scalerace::run_command_line(argc, argv,
                                     {{"count-once", [] { return std::make_unique<CountOnce>(); }}});
}
