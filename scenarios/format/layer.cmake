target_link_libraries(${layer_target} PRIVATE date::date-tz)
