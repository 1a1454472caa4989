tare_test(core SOURCES buffers.cpp host.cpp selection.cpp stats.cpp text.cpp traced_sample.cpp)
