cmake_minimum_required(VERSION 3.25)

file(STRINGS include/tare/version.hpp version_line REGEX "version = ")
string(REGEX MATCH "[0-9.]+" version "${version_line}")
project(tare VERSION ${version} LANGUAGES CXX
  DESCRIPTION "A header-only CUDA benchmarking framework")

option(TARE_MANAGED "Build the managed-memory policies" ON)
option(TARE_BUILD_EXAMPLES "Build the examples, tare and tare-peers" ${PROJECT_IS_TOP_LEVEL})
option(TARE_BUILD_TESTS "Build the tests; they need the examples" ${PROJECT_IS_TOP_LEVEL})
option(TARE_WARNINGS_AS_ERRORS "Treat warnings in tare's own programs as errors" OFF)

if(TARE_BUILD_EXAMPLES)
  include(cmake/programs.cmake)
  set(needed REQUIRED)
else()
  set(needed QUIET) # tare::tare needs neither CLI11 nor nlohmann_json
endif()

# Once a CUDA compiler is enabled, this finds that compiler's toolkit and not the one on the PATH.
find_package(CUDAToolkit 12 REQUIRED)
find_package(Threads REQUIRED)
include(cmake/tare-targets.cmake)
tare_define_library("${PROJECT_SOURCE_DIR}/include")

find_package(CLI11 2.1 ${needed})
find_package(nlohmann_json 3.9 ${needed})
if(CLI11_FOUND AND nlohmann_json_FOUND)
  tare_define_main("${PROJECT_SOURCE_DIR}/cmake/main.cpp")
endif()

if(PROJECT_IS_TOP_LEVEL)
  include(GNUInstallDirs)
  include(cmake/install.cmake)
endif()

if(TARE_BUILD_EXAMPLES)
  add_subdirectory(examples)
  if(TARE_BUILD_TESTS)
    enable_testing()
    add_subdirectory(tests)
  endif()
endif()
