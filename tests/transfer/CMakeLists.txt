tare_test(transfer SOURCES prepare.cu references.cpp shuffle.cpp LINK suite_transfer host_case)

set(awkward_sizes "${CMAKE_CURRENT_SOURCE_DIR}/awkward_sizes" $<TARGET_FILE:tare>)
tare_command_test(transfer_sizes GPU COMMAND ${awkward_sizes})
foreach(tool memcheck racecheck)
  tare_command_test(transfer_${tool} GPU COMMAND ${awkward_sizes} ${tool})
endforeach()
