target_link_libraries(${layer_target} PRIVATE Boost::headers OpenSSL::SSL nlohmann_json::nlohmann_json)
