cmake_minimum_required(VERSION 3.25)
project(my_policy LANGUAGES CXX)

set(SCALERACE_GIT "" CACHE STRING "A git URL to build scalerace from, in place of an installed one")
if(SCALERACE_GIT)
  include(FetchContent)
  FetchContent_Declare(scalerace GIT_REPOSITORY ${SCALERACE_GIT} GIT_TAG main)
  FetchContent_MakeAvailable(scalerace)
else()
  find_package(scalerace 0.1 REQUIRED)
endif()

add_executable(prove prove.cpp)
target_link_libraries(prove PRIVATE scalerace::scalerace)

add_executable(my-scalerace my_scalerace.cpp)
target_link_libraries(my-scalerace PRIVATE scalerace::scalerace)
