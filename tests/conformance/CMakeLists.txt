add_library(conformance OBJECT policies.cpp)
target_link_libraries(conformance PUBLIC test_main)

tare_test(stand_in SOURCES checking.cpp placement.cpp steps.cpp timing.cpp LINK conformance RUNTIME stand_in)

add_executable(test_conformance real_runtime.cu)
target_link_libraries(test_conformance PRIVATE conformance)
tare_command_test(conformance GPU COMMAND $<TARGET_FILE:test_conformance> --test-case=plain*)
tare_command_test(conformance_managed GPU MANAGED
  COMMAND $<TARGET_FILE:test_conformance> --test-case=managed*)
