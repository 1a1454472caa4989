tare_test(measuring GPU SOURCES measuring.cu)
tare_test(checking_kernels GPU SOURCES checking.cu)

# However CUDA loads and launches, a run ends with no special flag.
set(spins $<TARGET_FILE:tare-peers> -w ^spin$ -a us=10 --budget 0.2s)
tare_command_test(launch_blocking GPU COMMAND env CUDA_LAUNCH_BLOCKING=1 ${spins})
tare_command_test(eager_loading GPU COMMAND env CUDA_MODULE_LOADING=EAGER ${spins})
tare_command_test(under_ncu GPU
  COMMAND python3 "${CMAKE_CURRENT_SOURCE_DIR}/under_ncu.py" $<TARGET_FILE:tare-peers>)
