# The targets of test_fuzz under libFuzzer. It links only in the `fuzz` preset.
file(GLOB fuzzer_sources CONFIGURE_DEPENDS fuzz/*.cpp fuzz/libfuzzer/*.cpp)
list(FILTER fuzzer_sources EXCLUDE REGEX "_test\\.cpp$")
add_executable(fuzzer EXCLUDE_FROM_ALL ${fuzzer_sources} support/files.cpp)
scalerace_compile(fuzzer)
target_link_libraries(fuzzer PRIVATE scalerace_reports)
target_link_options(fuzzer PRIVATE -fsanitize=fuzzer)
