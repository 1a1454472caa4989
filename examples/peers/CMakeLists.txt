# It has a main function of its own, so it is not among the sources of tare-peers.
add_executable(tare-paired paired/saxpy.cu)
target_link_libraries(tare-paired PRIVATE tare::tare CUDA::cublas)
