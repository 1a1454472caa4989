tare_test(gemm SOURCES host.cpp LINK suite_gemm host_case)

set(run $<TARGET_FILE:tare> -w ^gemm$ -m standard,async -a tile=0:3:+1
  -t wall --measure kernel --cache warm --budget 1ms)
# Small results have their long sums sliced; large ones keep them whole.
tare_command_test(gemm_small GPU COMMAND ${run} -a rows=1,67 -a cols=1,131 -a inner=1,17,20011)
tare_command_test(gemm_large GPU COMMAND ${run} -a rows=2049 -a cols=2047 -a inner=301)

# Each tile shape takes three steps, and so reuses a slot, at one of these inner extents.
find_program(COMPUTE_SANITIZER compute-sanitizer HINTS "${CUDAToolkit_BIN_DIR}")
if(COMPUTE_SANITIZER)
  foreach(tool memcheck racecheck)
    tare_command_test(gemm_${tool} GPU
      COMMAND ${COMPUTE_SANITIZER} --tool ${tool} --error-exitcode 1
        ${run} -a rows=67 -a cols=131 -a inner=41,71,301)
  endforeach()
endif()
