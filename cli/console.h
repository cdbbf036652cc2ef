#pragma once

#include <exception>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "cli/options.h"
#include "reports/document/document.h"

// Results go to standard output; warnings and progress to standard error.
namespace scalerace::cli {

// The reader of an output has gone, as `head` does. That needs no message.
struct ClosedPipe : std::exception {};

// Throws, for errno, ClosedPipe or an InputError.
[[noreturn]] void refuse_write(const std::string& file, const std::string& hint);

// These throw ClosedPipe or InputError if the output cannot be written.
void print(std::string_view text);
// As Markdown, or else as text. Markdown is read without standard error, so it lists the warnings too.
void print(reports::Document document, Format format, const std::vector<std::string>& warnings = {});

// One line each on standard error, with control characters spelt out.
void tell(std::string_view line);
void warn(std::string_view message);
void warn(const std::vector<std::string>& messages);

// For a batch: all cores by default, progress on a terminal, and a stop at the first Ctrl-C, after which
// `interrupted()` is true and the program's exit code is Exit::kInterrupted.
Execution batch_execution(const Arguments& given);

}  // namespace scalerace::cli
