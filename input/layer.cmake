target_link_libraries(${layer_target} PRIVATE PkgConfig::yaml PkgConfig::icu nlohmann_json::nlohmann_json)
