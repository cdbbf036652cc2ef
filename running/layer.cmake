target_link_libraries(${layer_target} PRIVATE nlohmann_json::nlohmann_json)
