cmake_minimum_required(VERSION 3.25)
project(scalerace VERSION 0.1.0 LANGUAGES CXX
  DESCRIPTION "A deterministic simulator of races between Kubernetes scaling controllers")

option(SCALERACE_TESTS "Build the tests and benchmarks" OFF)
option(SCALERACE_WERROR "Treat compiler warnings as errors" OFF)
set(SCALERACE_CORE_FLAGS "" CACHE STRING "Further compiler flags for the engine and the models alone")
if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

include(cmake/Dependencies.cmake)
include(cmake/Layer.cmake)

# Each layer may include only the layers before it.
set(SCALERACE_LAYERS
  sim
  models/objects models/api models/cluster models/autoscaler models/mcm models/asg models/hpa
  policies
  scenarios/format scenarios/import scenarios/checks scenarios/run
  reports
  cli)
foreach(layer IN LISTS SCALERACE_LAYERS)
  scalerace_add_layer(${layer})
endforeach()

if(SCALERACE_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
