# The command line's time goes to the cases, not to its own code, and -O1 compiles far sooner.
set(quick_build $<$<CONFIG:Release>:-O1>)
target_compile_options(tare_command_line PRIVATE ${quick_build})

# Links a program from every source in a folder. Each source is also a target, FOLDER_STEM, so that
# a test can link the workloads that it needs without compiling them again.
function(tare_program name folder)
  add_executable(${name})
  target_link_libraries(${name} PRIVATE tare::main ${ARGN})
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cu ${folder}/*.cpp)
  foreach(source IN LISTS sources)
    cmake_path(GET source STEM stem)
    add_library(${folder}_${stem} OBJECT "${source}")
    target_link_libraries(${folder}_${stem} PUBLIC tare::tare ${ARGN})
    target_compile_options(${folder}_${stem} PRIVATE $<$<COMPILE_LANGUAGE:CXX>:${quick_build}>)
    target_link_libraries(${name} PRIVATE ${folder}_${stem})
  endforeach()
endfunction()

tare_program(tare suite)
tare_program(tare-peers peers CUDA::cublas)
install(TARGETS tare)

# An example that registers its workloads takes its main function from tare::main.
file(GLOB example_sources CONFIGURE_DEPENDS *.cu)
foreach(source IN LISTS example_sources)
  cmake_path(GET source STEM name)
  add_executable(${name} "${source}")
  target_link_libraries(${name} PRIVATE tare::main)
endforeach()
target_link_libraries(15_bf16_product PRIVATE CUDA::cublas)
target_link_libraries(16_session PRIVATE tare::session)

# A folder with a build file of its own adds itself.
file(GLOB parts CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(part IN LISTS parts)
  cmake_path(GET part PARENT_PATH folder)
  add_subdirectory("${folder}")
endforeach()
