add_library(stand_in STATIC device.cpp memory.cpp service_kernels.cpp streams.cpp)
target_include_directories(stand_in PUBLIC ..)
target_link_libraries(stand_in PUBLIC tare::tare)
