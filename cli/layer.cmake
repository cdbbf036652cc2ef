target_link_libraries(${layer_target} PRIVATE CLI11::CLI11 Boost::headers)
target_compile_definitions(${layer_target} PRIVATE SCALERACE_VERSION="${PROJECT_VERSION}")

add_executable(scalerace cli/main.cpp)
scalerace_compile(scalerace)
target_link_libraries(scalerace PRIVATE ${layer_target})
