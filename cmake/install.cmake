include(CMakePackageConfigHelpers)

set(package_dir "${CMAKE_INSTALL_DATADIR}/cmake/tare")
configure_package_config_file(cmake/tare-config.cmake.in tare-config.cmake
  INSTALL_DESTINATION "${package_dir}"
  PATH_VARS CMAKE_INSTALL_INCLUDEDIR)
write_basic_package_version_file(tare-config-version.cmake
  COMPATIBILITY SameMajorVersion ARCH_INDEPENDENT)

install(DIRECTORY include/tare TYPE INCLUDE)
install(FILES
  "${PROJECT_BINARY_DIR}/tare-config.cmake"
  "${PROJECT_BINARY_DIR}/tare-config-version.cmake"
  cmake/tare-consumers.cmake
  cmake/tare-requirements.cmake
  cmake/tare-targets.cmake
  cmake/command_line.cpp
  cmake/command_line.hpp
  cmake/main.cpp
  cmake/nvbench_kernels.cu
  cmake/nvbench_main.cpp
  DESTINATION "${package_dir}")
install(FILES CHANGELOG.md LICENSE README.md TYPE DOC)
install(DIRECTORY docs TYPE DOC)

set(CPACK_GENERATOR TGZ)
include(CPack)
