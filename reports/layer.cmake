target_link_libraries(${layer_target} PUBLIC nlohmann_json::nlohmann_json PRIVATE Boost::headers)
include(${CMAKE_CURRENT_LIST_DIR}/html/embed.cmake)
