# Its kernels take minutes to compile, so it is built only when it is named.
add_executable(tare-search EXCLUDE_FROM_ALL product.cu others.cu)
target_link_libraries(tare-search PRIVATE tare::main CUDA::cublas)
