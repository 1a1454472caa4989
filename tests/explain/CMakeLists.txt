foreach(part Bottlenecks AgainstNcu)
  string(TOLOWER explain_${part} name)
  tare_command_test(${name} GPU
    COMMAND python3 "${CMAKE_CURRENT_SOURCE_DIR}/gpu.py" $<TARGET_FILE:18_bottlenecks> ${part})
endforeach()
