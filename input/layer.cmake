target_link_libraries(${layer_target} PRIVATE PkgConfig::yaml nlohmann_json::nlohmann_json)
