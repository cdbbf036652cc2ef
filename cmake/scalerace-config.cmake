# What find_package(scalerace) reads. It defines the target scalerace::scalerace.
include(${CMAKE_CURRENT_LIST_DIR}/LinkedLibraries.cmake)
if(scalerace_missing)
  scalerace_name_missing()
  set(scalerace_NOT_FOUND_MESSAGE "${scalerace_hint}")
  set(scalerace_FOUND FALSE)
else()
  include(${CMAKE_CURRENT_LIST_DIR}/scalerace-targets.cmake)
endif()
