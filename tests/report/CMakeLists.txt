tare_test(report SOURCES statistics.cpp paired.cpp kernels.cpp RUNTIME stand_in)

# The whole command line, with workloads whose names and figures are awkward.
add_executable(awkward_cases awkward_cases.cpp)
target_link_libraries(awkward_cases PRIVATE tare::main stand_in)

foreach(part reading formats tables compare explain)
  tare_command_test(report_${part} COMMAND ${CMAKE_COMMAND} -E env
    TARE=$<TARGET_FILE:awkward_cases> python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/test_${part}.py)
endforeach()

tare_command_test(report_studies COMMAND ${CMAKE_COMMAND} -E env
  TARE=$<TARGET_FILE:tare> OWN_STUDY=$<TARGET_FILE:17_own_study>
  python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/test_studies.py)

if(TARGET tare-paired)
  tare_command_test(paired_example GPU COMMAND $<TARGET_FILE:tare-paired>)
endif()
