# Refuses, with a hint, the compilers that would otherwise fail minutes into the build.
# Before 16, Clang cannot compile libstdc++'s ranges; Debian 12's default is 14.
if((CMAKE_CXX_COMPILER_ID STREQUAL "Clang" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 16) OR
   (CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 12))
  message(FATAL_ERROR
    "${CMAKE_CXX_COMPILER} (${CMAKE_CXX_COMPILER_VERSION}) is too old for the C++20 that scalerace uses. "
    "Use GCC 12 or Clang 19; on Debian 12, either of:\n"
    "  apt-get install g++ && cmake --fresh -B build -DCMAKE_CXX_COMPILER=g++\n"
    "  apt-get install clang-19 && cmake --fresh -B build -DCMAKE_CXX_COMPILER=clang++-19\n")
endif()
