tare_command_test(command_line COMMAND python3 "${CMAKE_CURRENT_SOURCE_DIR}/command_line.py"
  $<TARGET_FILE:tare> "${PROJECT_SOURCE_DIR}")

# Every example runs. Without a GPU, those with a command line check their references on the CPU.
file(GLOB examples CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/examples/0[1-8]_*.cu")
foreach(source IN LISTS examples)
  cmake_path(GET source STEM name)
  set(quickly --budget 20ms)
  if(name STREQUAL 03_command_line)
    list(APPEND quickly -a n=2^16)
  endif()
  tare_command_test(example_${name} COMMAND $<TARGET_FILE:${name}> ${quickly})
  set_tests_properties(example_${name} PROPERTIES
    RESOURCE_LOCK gpu FAIL_REGULAR_EXPRESSION "failed in")
endforeach()

tare_command_test(life_cycle_adds_up GPU COMMAND python3
  "${CMAKE_CURRENT_SOURCE_DIR}/life_cycle.py" $<TARGET_FILE:tare>)
