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

// Whether the path stands for what can be read only once.
bool is_pipe(const std::string& path);

// A scenario that names a pipe can be loaded only once as well.
void note_pipe_in(const std::string& scenario);
bool names_pipe(const std::string& scenario);

}  // namespace scalerace::files_read
