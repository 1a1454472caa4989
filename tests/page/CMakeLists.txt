tare_command_test(page COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/run $<TARGET_FILE:tare>)
