# The library that `tare profile` has a program load. It links nothing of CUDA and exports only its
# hooks, so it can share a process with any runtime, and with another copy of tare's headers.
add_library(tare_inject MODULE inject.cpp)
target_link_libraries(tare_inject PRIVATE tare::tare)
set_target_properties(tare_inject PROPERTIES
  LIBRARY_OUTPUT_DIRECTORY "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}"
  CXX_VISIBILITY_PRESET hidden
  VISIBILITY_INLINES_HIDDEN ON)
# Kokkos unloads its tools, while CUDA and NVTX may still call this one.
target_link_options(tare_inject PRIVATE LINKER:-z,nodelete LINKER:-z,defs)
add_dependencies(tare tare_inject)

# The program looks for it from its own folder, so an installed tree can be moved.
if(NOT DEFINED CMAKE_INSTALL_BINDIR)
  set(CMAKE_INSTALL_BINDIR bin)
endif()
cmake_path(SET destination NORMALIZE "${CMAKE_INSTALL_BINDIR}/../lib/tare")
install(TARGETS tare_inject LIBRARY DESTINATION "${destination}")
