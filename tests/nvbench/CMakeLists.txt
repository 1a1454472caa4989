# The stand-in takes the place of the runtime, and of tare::nvbench's own kernels.
add_executable(nvbench_suite suite.cpp)
target_include_directories(nvbench_suite PRIVATE
  $<TARGET_PROPERTY:tare::nvbench,INTERFACE_INCLUDE_DIRECTORIES>)
target_link_libraries(nvbench_suite PRIVATE tare_command_line stand_in)
tare_gpu_program(nvbench_on_gpu on_gpu.cu)
target_link_libraries(nvbench_on_gpu PRIVATE tare::nvbench_main)

set(python env "PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/sweep" python3 -B)
set(here "${CMAKE_CURRENT_SOURCE_DIR}")
foreach(part options measuring files)
  tare_command_test(nvbench_${part} COMMAND ${python} "${here}/${part}.py" $<TARGET_FILE:nvbench_suite>)
endforeach()
tare_command_test(nvbench_gpu GPU COMMAND ${python} "${here}/gpu.py" $<TARGET_FILE:nvbench_on_gpu>)
tare_command_test(example_nvbench COMMAND $<TARGET_FILE:nvbench_scale> -a Elements=4096)
set_tests_properties(example_nvbench PROPERTIES RESOURCE_LOCK gpu)
