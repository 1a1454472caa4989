tare_test(sort_network SOURCES network.cpp emulated_gpu.cpp)
target_compile_options(test_sort_network PRIVATE -Wno-unknown-pragmas)

tare_test(sort_rows GPU SOURCES sort_rows.cu)
tare_sanitizer_tests(sort $<TARGET_FILE:test_sort_rows> --test-case=*every\ path*)

if(TARGET suite_sort)
  tare_test(sort_workloads SOURCES workloads.cpp LINK suite_sort host_case)
  set(briefly --budget 1ms --cache warm)
  tare_command_test(sort_placements GPU COMMAND $<TARGET_FILE:tare> -w ^bitonic_sort$ ${briefly}
                    -m standard,pinned,pooled,bounce,zero_copy,host -a type=float,int64
                    -a pairs=false,true -a input=special -a rows=3 -a row_size=1,100,129,40001)
  tare_command_test(fill_random_sizes GPU COMMAND $<TARGET_FILE:tare> -w ^fill_random$ ${briefly}
                    -a type=float,uint32,double,uint64 -a n=1,7,2049,1000003)
endif()
