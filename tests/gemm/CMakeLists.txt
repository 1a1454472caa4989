tare_test(gemm SOURCES host.cpp LINK suite_gemm host_case)

# Between them these extents take every tile shape, with whole and with sliced sums.
set(run $<TARGET_FILE:tare> -w ^gemm$ -m standard,async -t wall --measure kernel --budget 1ms)
tare_command_test(gemm_sizes GPU
  COMMAND ${run} -a rows=1,33,128,2049 -a cols=1,31,128,2047 -a inner=1,17,64,2051)

find_program(COMPUTE_SANITIZER compute-sanitizer HINTS "${CUDAToolkit_BIN_DIR}")
if(COMPUTE_SANITIZER)
  foreach(tool memcheck racecheck)
    tare_command_test(gemm_${tool} GPU
      COMMAND ${COMPUTE_SANITIZER} --tool ${tool} --error-exitcode 1
        ${run} -a rows=3,1401 -a cols=5,1499 -a inner=49)
  endforeach()
endif()
