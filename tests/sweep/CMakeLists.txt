add_library(sweep_subject SHARED subject.cpp)
add_executable(sweep_troubled troubled.cpp)
target_link_libraries(sweep_troubled PRIVATE tare::main stand_in sweep_subject)
target_link_options(sweep_troubled PRIVATE LINKER:--enable-new-dtags) # LD_LIBRARY_PATH comes first
add_executable(sweep_tunable tunable.cpp)
target_link_libraries(sweep_tunable PRIVATE tare::main stand_in)
tare_gpu_program(sweep_stray stray.cu)
target_link_libraries(sweep_stray PRIVATE tare::main)

set(python python3 -B)
set(here "${CMAKE_CURRENT_SOURCE_DIR}")
foreach(part faults resume shards outputs vanished independence)
  tare_command_test(sweep_${part} COMMAND ${python} "${here}/${part}.py" $<TARGET_FILE:sweep_troubled>)
endforeach()
tare_command_test(sweep_search COMMAND ${python} "${here}/search.py" $<TARGET_FILE:sweep_tunable>)
tare_command_test(sweep_libraries COMMAND ${python} "${here}/libraries.py"
  $<TARGET_FILE:sweep_troubled> $<TARGET_FILE:sweep_subject>)
tare_command_test(sweep_gpu GPU COMMAND ${python} "${here}/gpu.py" $<TARGET_FILE:sweep_stray>)

# It needs root and Debian's slurm-wlm, so it is a target and not a test.
add_custom_target(check_slurm USES_TERMINAL
  COMMAND ${python} "${here}/slurm.py" $<TARGET_FILE:sweep_troubled>)
