tare_test(report SOURCES statistics.cpp paired.cpp RUNTIME stand_in)

# The whole command line, with workloads whose names and figures are awkward.
add_executable(awkward_cases awkward_cases.cpp)
target_link_libraries(awkward_cases PRIVATE tare::main stand_in)

foreach(part reading formats compare page)
  tare_command_test(report_${part} COMMAND ${CMAKE_COMMAND} -E env
    TARE=$<TARGET_FILE:awkward_cases> python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/test_${part}.py)
endforeach()

if(TARGET tare-paired)
  tare_command_test(paired_example GPU COMMAND $<TARGET_FILE:tare-paired>)
endif()
