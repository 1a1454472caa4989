foreach(way moved_prefix archive_without_the_command_line_libraries subdirectory fetch_content
            a_named_compiler_brings_its_own_toolkit include_path_alone
            a_required_older_standard_is_raised_only_where_tare_is_linked
            an_absent_main_names_its_cause the_session_target_is_there_or_names_its_cause
            the_nvbench_targets_are_there_or_name_their_cause own_programs_get_their_flags)
  tare_command_test(consumer_${way} COMMAND python3 "${CMAKE_CURRENT_SOURCE_DIR}/consumers.py"
    "${PROJECT_SOURCE_DIR}" "${CMAKE_COMMAND}" "${CMAKE_CUDA_COMPILER}" Consumers.test_${way})
endforeach()

list(GET CUDAToolkit_INCLUDE_DIRS 0 toolkit_include)
foreach(check hpp_compile_alone cuh_compile_alone includes_run_one_way
              only_workloads_know_the_shipped_workloads_and_studies
              a_missed_concept_names_the_member)
  tare_command_test(headers_${check} COMMAND python3 "${CMAKE_CURRENT_SOURCE_DIR}/headers.py"
    "${PROJECT_SOURCE_DIR}" "${CMAKE_CXX_COMPILER}" "${CMAKE_CUDA_COMPILER}" "${toolkit_include}"
    Headers.test_${check})
endforeach()

# The longest, which CTest then starts first.
set_tests_properties(headers_hpp_compile_alone headers_cuh_compile_alone PROPERTIES COST 100)

foreach(way headers nvcc cmake script docs)
  tare_command_test(requirements_${way} COMMAND python3 "${CMAKE_CURRENT_SOURCE_DIR}/requirements.py"
    "${PROJECT_SOURCE_DIR}" "${CMAKE_COMMAND}" "${CMAKE_CXX_COMPILER}" "${CMAKE_CUDA_COMPILER}"
    "${toolkit_include}" Requirements.test_${way})
endforeach()

tare_command_test(docs COMMAND python3 "${CMAKE_CURRENT_SOURCE_DIR}/docs.py" "${PROJECT_SOURCE_DIR}")
