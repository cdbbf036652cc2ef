# Compiles the pages' style sheet and script into the program.
foreach(type css js)
  file(READ ${CMAKE_CURRENT_LIST_DIR}/page.${type} page_${type})
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/page.${type})
endforeach()
configure_file(${CMAKE_CURRENT_LIST_DIR}/embedded.h.in ${PROJECT_BINARY_DIR}/generated/reports/html/embedded.h @ONLY)
target_include_directories(${layer_target} PRIVATE ${PROJECT_BINARY_DIR}/generated)
