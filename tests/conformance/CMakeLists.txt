add_library(conformance OBJECT policies.cpp)
target_link_libraries(conformance PUBLIC test_main)

tare_test(stand_in SOURCES cards.cpp checking.cpp placement.cpp steps.cpp timing.cpp
  LINK conformance RUNTIME stand_in)

# The same suites on each card of stand_in/cards.hpp, without their slowest tests.
foreach(card t4 a100 rtx3060 wsl orin rtx4090 h100 h200 b200 rtx5090)
  tare_command_test(stand_in_${card} COMMAND ${CMAKE_COMMAND} -E env STAND_IN_CARD=${card}
    $<TARGET_FILE:test_stand_in> "--test-case-exclude=nothing leaks*,*with large buffers")
endforeach()

tare_gpu_program(test_conformance real_runtime.cu)
target_link_libraries(test_conformance PRIVATE conformance)
tare_command_test(conformance GPU COMMAND $<TARGET_FILE:test_conformance> --test-case=plain*)
tare_command_test(conformance_managed GPU MANAGED
  COMMAND $<TARGET_FILE:test_conformance> --test-case=managed*)
set_tests_properties(conformance_managed PROPERTIES
  SKIP_REGULAR_EXPRESSION "this card can run none of the policies")
