add_executable(bench EXCLUDE_FROM_ALL bench/main.cpp bench/inputs.cpp bench/measure.cpp bench/engine.cpp
  bench/own_formats.cpp analysis/explore/searching.cpp)
scalerace_compile(bench)
target_link_libraries(bench PRIVATE test_support)

# The engine's peer is optional.
pkg_check_modules(ns3 QUIET IMPORTED_TARGET ns3-core)
if(ns3_FOUND)
  add_executable(bench_ns3 EXCLUDE_FROM_ALL bench/ns3_peer.cpp)
  set_target_properties(bench_ns3 PROPERTIES CXX_STANDARD 17)
  target_include_directories(bench_ns3 SYSTEM PRIVATE ${ns3_INCLUDE_DIRS})
  target_link_libraries(bench_ns3 PRIVATE ns3-core)
  add_dependencies(bench bench_ns3)
endif()
