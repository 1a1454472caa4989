find_package(doctest 2.4.9 REQUIRED)

# Tests are compiled far more often than they are run.
add_compile_options($<$<COMPILE_LANGUAGE:CXX>:-O0>)

add_library(test_main STATIC support/main.cpp)
target_include_directories(test_main PUBLIC .)
target_compile_definitions(test_main PUBLIC DOCTEST_CONFIG_SUPER_FAST_ASSERTS)
target_link_libraries(test_main PUBLIC doctest::doctest tare::tare)

add_library(host_case STATIC support/host_case.cpp)
target_link_libraries(host_case PUBLIC test_main)

# The label `quick`: what to run after each edit, in under a minute.
set(quick_tests core stand_in report profile cache gemm sedov command_line docs
  report_reading report_formats report_tables report_studies report_compare report_explain
  counter_catalog headers_includes_run_one_way)

# tare_command_test(NAME [GPU] [MANAGED] COMMAND ...)
# A test with GPU is reported as skipped on a machine without one.
function(tare_command_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "GPU;MANAGED" "" COMMAND)
  set(wrapper "")
  set(labels "")
  if(arg_GPU)
    set(wrapper "${PROJECT_SOURCE_DIR}/tests/support/on-gpu")
    set(labels gpu)
  endif()
  if(arg_MANAGED)
    list(APPEND labels managed)
  endif()
  if(name IN_LIST quick_tests)
    list(APPEND labels quick)
  endif()
  add_test(NAME ${name} COMMAND ${wrapper} ${arg_COMMAND} COMMAND_EXPAND_LISTS)
  set_tests_properties(${name} PROPERTIES LABELS "${labels}" SKIP_RETURN_CODE 77 TIMEOUT 900)
  if(arg_GPU)
    set_tests_properties(${name} PROPERTIES RESOURCE_LOCK gpu
      ENVIRONMENT_MODIFICATION "PATH=path_list_append:${CUDAToolkit_BIN_DIR}")
  endif()
  if((arg_MANAGED AND NOT TARE_MANAGED) OR (arg_GPU AND NOT TARE_GPU_TESTS))
    set_tests_properties(${name} PROPERTIES DISABLED ON)
  endif()
endfunction()

# tare_sanitizer_tests(NAME ARGUMENTS...)
# Runs a command on a GPU under compute-sanitizer's memcheck and racecheck.
function(tare_sanitizer_tests name)
  foreach(tool memcheck racecheck)
    tare_command_test(${name}_${tool} GPU
      COMMAND compute-sanitizer --tool ${tool} --error-exitcode 1 ${ARGN})
  endforeach()
endfunction()

# tare_gpu_program(NAME SOURCES...)
# A program that only tests with GPU run.
function(tare_gpu_program name)
  add_executable(${name} ${ARGN})
  if(NOT TARE_GPU_TESTS)
    set_target_properties(${name} PROPERTIES EXCLUDE_FROM_ALL ON)
  endif()
endfunction()

# tare_test(NAME [GPU] SOURCES ... [LINK ...] [RUNTIME TARGET])
# A doctest program, test_NAME. RUNTIME takes the place of the CUDA runtime. Its .cpp files are
# compiled as one, since tare's headers take longer than any of them.
function(tare_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "GPU" RUNTIME "SOURCES;LINK")
  if(NOT arg_RUNTIME)
    set(arg_RUNTIME CUDA::cudart_static)
  endif()
  if(arg_GPU)
    set(needs GPU)
    tare_gpu_program(test_${name} ${arg_SOURCES})
  else()
    set(needs "")
    add_executable(test_${name} ${arg_SOURCES})
  endif()
  set_target_properties(test_${name} PROPERTIES UNITY_BUILD ON)
  target_link_libraries(test_${name} PRIVATE ${arg_LINK} test_main ${arg_RUNTIME})
  tare_command_test(${name} ${needs} COMMAND $<TARGET_FILE:test_${name}>)
endfunction()

# Each folder adds its own tests.
file(GLOB parts CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(part IN LISTS parts)
  cmake_path(GET part PARENT_PATH folder)
  add_subdirectory("${folder}")
endforeach()
