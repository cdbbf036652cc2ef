# Finds every library, and names the Debian packages of all that are missing in one message.
include(${CMAKE_CURRENT_LIST_DIR}/LinkedLibraries.cmake)
set(scalerace_linked_packages ${scalerace_packages})

scalerace_find(Boost libboost-graph-dev)
scalerace_find(CLI11 libcli11-dev)
scalerace_find(nlohmann_json nlohmann-json3-dev)
if(SCALERACE_TESTS)
  scalerace_find(doctest doctest-dev)
endif()

if(scalerace_missing)
  scalerace_name_missing()
  message(FATAL_ERROR "${scalerace_hint}")
endif()
