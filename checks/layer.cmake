target_link_libraries(${layer_target} PRIVATE Boost::headers)
