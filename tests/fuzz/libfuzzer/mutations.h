#pragma once

#include <string>

#include "sim/random.h"

// Changes that keep a text well formed more often than libFuzzer's own, so that they reach past its syntax.
namespace scalerace::fuzz {

// Puts a number from the edge of some range in place of one of the text's.
void change_a_number(std::string& text, Random& random);

void drop_a_line(std::string& text, Random& random);

// Puts a few lines of `other` between two of the text's.
void graft_lines(std::string& text, std::string_view other, Random& random);

}  // namespace scalerace::fuzz
