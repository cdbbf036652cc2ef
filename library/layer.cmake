# One archive of every layer, so that the layers and their names stay free to change.
list(TRANSFORM layer_targets REPLACE ".+" "$<TARGET_OBJECTS:\\0>" OUTPUT_VARIABLE all_objects)
add_library(scalerace_archive STATIC ${all_objects})
add_library(scalerace::scalerace ALIAS scalerace_archive)
set_target_properties(scalerace_archive PROPERTIES OUTPUT_NAME scalerace EXPORT_NAME scalerace LINKER_LANGUAGE CXX)
target_sources(scalerace_archive PUBLIC FILE_SET HEADERS BASE_DIRS include FILES
  include/scalerace/command_line.h include/scalerace/policy.h include/scalerace/simulator.h include/scalerace/values.h)
target_compile_features(scalerace_archive PUBLIC cxx_std_20)
target_link_libraries(scalerace_archive PRIVATE ${scalerace_linked})
