tare_test(profile SOURCES tree.cpp text.cpp)
set_tests_properties(profile PROPERTIES WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}")

add_executable(profile_subject subject.cu)
target_link_libraries(profile_subject PRIVATE tare::tare)

set(program_test python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/test_program.py
  $<TARGET_FILE:tare> $<TARGET_FILE:profile_subject>)
tare_command_test(profile_program COMMAND ${program_test} Host)
tare_command_test(profile_program_gpu GPU COMMAND ${program_test} Device)
tare_command_test(profile_against_torch GPU COMMAND
  python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/against_torch.py $<TARGET_FILE:tare>)
tare_command_test(call_tree_example COMMAND $<TARGET_FILE:11_call_tree>)
set_tests_properties(call_tree_example PROPERTIES PASS_REGULAR_EXPRESSION " 100 [^\n]* step\n")

# Makes captured.txt anew, on a GPU: profile_capture captured.txt profile_subject work
add_executable(profile_capture EXCLUDE_FROM_ALL capture.cpp)
target_link_libraries(profile_capture PRIVATE tare::tare)
add_dependencies(profile_capture tare_inject)

# A benchmark, not a test.
add_executable(region_cost EXCLUDE_FROM_ALL region_cost.cpp)
target_compile_options(region_cost PRIVATE -O2)
target_link_libraries(region_cost PRIVATE tare::tare)
