add_executable(nvbench_scale scale.cu)
target_link_libraries(nvbench_scale PRIVATE tare::nvbench_main)
