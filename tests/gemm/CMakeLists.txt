tare_test(gemm SOURCES host.cpp LINK suite_gemm host_case)

set(run $<TARGET_FILE:tare> -w ^gemm$ -m standard,async -a tile=0:4
  -t wall --measure kernel --cache warm --budget 1ms)
# Small results have their long sums sliced; large ones keep them whole.
tare_command_test(gemm_small GPU COMMAND ${run} -a rows=1,67 -a cols=1,131 -a inner=1,17,20011)
tare_command_test(gemm_large GPU COMMAND ${run} -a rows=2049 -a cols=2047 -a inner=301)

# Each tile shape takes three steps, and so reuses a slot, at one of these inner extents.
tare_sanitizer_tests(gemm ${run} -a rows=67 -a cols=131 -a inner=41,71,301)
