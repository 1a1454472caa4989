# Defines tare's targets. The source tree and an installed package both use it, so that each is
# made for the toolkit and the CMake of the project that builds against it.

include("${CMAKE_CURRENT_LIST_DIR}/tare-consumers.cmake")

function(tare_define_library include_dir)
  add_library(tare_headers INTERFACE)
  add_library(tare::tare ALIAS tare_headers)
  target_include_directories(tare_headers INTERFACE "${include_dir}")
  target_compile_features(tare_headers INTERFACE cxx_std_20)
  if(CMAKE_VERSION VERSION_LESS 3.25.2) # which does not know that nvcc has C++20
    # In the cache, since each target looks for them from its own directory.
    set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20 CACHE INTERNAL "")
    set(CMAKE_CUDA20_EXTENSION_COMPILE_OPTION -std=c++20 CACHE INTERNAL "")
    cmake_language(DEFER DIRECTORY "${CMAKE_SOURCE_DIR}" CALL tare_raise_cuda_standards)
  else()
    target_compile_features(tare_headers INTERFACE cuda_std_20)
  endif()
  if(DEFINED TARE_MANAGED AND NOT TARE_MANAGED)
    target_compile_definitions(tare_headers INTERFACE TARE_MANAGED=0)
  endif()

  # nvcc finds the toolkit's headers and CCCL by itself; the host compiler does not.
  set(toolkit_includes ${CUDAToolkit_INCLUDE_DIRS})
  foreach(dir IN LISTS CUDAToolkit_INCLUDE_DIRS)
    if(EXISTS "${dir}/cccl")
      list(APPEND toolkit_includes "${dir}/cccl")
    endif()
  endforeach()
  # CUPTI is loaded at run time, so only its headers and its folder are needed.
  set(cupti_root "${CUDAToolkit_LIBRARY_ROOT}/extras/CUPTI")
  if(EXISTS "${cupti_root}/include")
    list(APPEND toolkit_includes "${cupti_root}/include")
    set(cupti_folder "${cupti_root}/lib64")
  else()
    set(cupti_folder "${CUDAToolkit_LIBRARY_DIR}")
  endif()
  target_include_directories(tare_headers SYSTEM INTERFACE ${toolkit_includes})
  target_compile_definitions(tare_headers INTERFACE "TARE_CUPTI_FOLDER=\"${cupti_folder}\"")
  target_link_libraries(tare_headers INTERFACE Threads::Threads ${CMAKE_DL_LIBS})
endfunction()

function(tare_define_session)
  add_library(tare_session INTERFACE)
  add_library(tare::session ALIAS tare_session)
  target_link_libraries(tare_session INTERFACE tare::tare nlohmann_json::nlohmann_json)
  target_compile_definitions(tare_session INTERFACE "TARE_BUILD_TYPE=\"$<CONFIG>\"")
endfunction()

# Compiled once, by the host compiler, and only if a program links it.
function(tare_define_command_line)
  if(TARGET tare_command_line)
    return()
  endif()
  add_library(tare_command_line STATIC EXCLUDE_FROM_ALL
    "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/command_line.cpp")
  target_link_libraries(tare_command_line
    PUBLIC tare::tare
    PRIVATE CLI11::CLI11 nlohmann_json::nlohmann_json)
  target_compile_definitions(tare_command_line PRIVATE "TARE_BUILD_TYPE=\"$<CONFIG>\"")
endfunction()

function(tare_define_main)
  tare_define_command_line()
  add_library(tare_main STATIC EXCLUDE_FROM_ALL "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/main.cpp")
  add_library(tare::main ALIAS tare_main)
  target_link_libraries(tare_main PUBLIC tare_command_line)
endfunction()

# NVBench's interface, and a main function for it. They need the CUDA language.
function(tare_define_nvbench include_dir)
  tare_define_command_line()
  add_library(tare_nvbench STATIC EXCLUDE_FROM_ALL
    "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/nvbench_kernels.cu")
  add_library(tare::nvbench ALIAS tare_nvbench)
  target_include_directories(tare_nvbench PUBLIC "${include_dir}/tare/nvbench/include")
  target_link_libraries(tare_nvbench PUBLIC tare_command_line)

  add_library(tare_nvbench_main STATIC EXCLUDE_FROM_ALL
    "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/nvbench_main.cpp")
  add_library(tare::nvbench_main ALIAS tare_nvbench_main)
  target_link_libraries(tare_nvbench_main PUBLIC tare::nvbench)
endfunction()

function(tare_take_nvbench_names)
  foreach(name nvbench main)
    if(TARGET nvbench::${name})
      get_property(meant TARGET nvbench::${name} PROPERTY ALIASED_TARGET)
      if(NOT meant MATCHES "^tare_nvbench")
        message(FATAL_ERROR "TARE_AS_NVBENCH is on, but this project has NVBench's own targets")
      endif()
      return()
    endif()
  endforeach()
  add_library(nvbench::nvbench ALIAS tare_nvbench)
  add_library(nvbench::main ALIAS tare_nvbench_main)
endfunction()
