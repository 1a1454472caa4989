tare_test(sedov SOURCES host.cpp geometry.cpp LINK suite_sedov host_case)
tare_test(sedov_device GPU SOURCES device.cpp LINK suite_sedov)

# Bricks that are cut off along every axis, in one launch for all cycles and in one for each phase.
tare_sanitizer_tests(sedov --kernel-name kns=sedov
  $<TARGET_FILE:tare> -w ^sedov$ -a n=17 -a cycles=3 -a scratch=reuse,fresh
  -t wall --measure kernel --cache warm --budget 1ms)
