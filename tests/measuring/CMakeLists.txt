tare_test(measuring GPU SOURCES measuring.cu)

# However CUDA loads and launches, and under a profiler, a run ends with no special flag.
set(spins $<TARGET_FILE:tare-peers> -w ^spin$ -a us=10 --budget 0.2s)
tare_command_test(launch_blocking GPU COMMAND env CUDA_LAUNCH_BLOCKING=1 ${spins})
tare_command_test(eager_loading GPU COMMAND env CUDA_MODULE_LOADING=EAGER ${spins})
tare_command_test(under_ncu GPU
  COMMAND ncu --clock-control none --section LaunchStats -k regex:spin ${spins})
