#pragma once

#include <string>

// Which files the process has read, by whatever way they were found, so that no output replaces one. Safe in
// several threads.
namespace scalerace::files_read {

// Begins an empty record. Until then, none is kept.
void start_record();

// Every reader of an input calls this. `-` is standard input.
void note(const std::string& path);

// Under this name or any other.
bool include(const std::string& path);

}  // namespace scalerace::files_read
