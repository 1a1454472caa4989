tare_test(cache SOURCES levels.cpp workloads.cpp counters.cpp LINK suite_cache host_case)

# Takes CUPTI's place, and answers as it does to a user who may not read counters.
add_library(refusing_cupti SHARED refusing_cupti.cpp)
target_link_libraries(refusing_cupti PRIVATE tare::tare)
set_target_properties(refusing_cupti PROPERTIES OUTPUT_NAME cupti
  SOVERSION ${CUDAToolkit_VERSION_MAJOR} LIBRARY_OUTPUT_DIRECTORY refusing)
tare_command_test(counter_options COMMAND python3 "${CMAKE_CURRENT_SOURCE_DIR}/options.py"
  $<TARGET_FILE:sweep_troubled> $<TARGET_FILE_DIR:refusing_cupti>)

tare_test(counting GPU SOURCES counting.cu)
foreach(part Counters Sizes)
  string(TOLOWER cache_${part} name)
  tare_command_test(${name} GPU
    COMMAND python3 "${CMAKE_CURRENT_SOURCE_DIR}/gpu.py" $<TARGET_FILE:tare> ${part})
endforeach()
