jmemcheck_sources(jmem_sources jmem)

function(jmem_library name)
  add_library(${name} STATIC ${jmem_sources})
  target_include_directories(${name} PUBLIC "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}>")
  target_compile_features(${name} PUBLIC cxx_std_20)
  target_link_libraries(${name} PUBLIC fmt::fmt Threads::Threads)
  # Compaction counts bits for every reference, and the x86-64 baseline lacks the instruction.
  if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
    target_compile_options(${name} PRIVATE -mpopcnt)
  endif()
endfunction()

jmem_library(jmem)
add_library(jmemcheck::runtime ALIAS jmem)

# For embedders who want Config::use_handles, which costs every access a test.
jmem_library(jmem_handles)
target_compile_definitions(jmem_handles PUBLIC JMEM_HANDLES)
set_target_properties(jmem_handles PROPERTIES EXCLUDE_FROM_ALL ON EXPORT_COMPILE_COMMANDS OFF)

# The same with the planted faults too. Its symbols have the names of the real ones, so a program that uses both
# must keep this one in a loadable module, compiled with hidden visibility.
jmem_library(jmem_faulty)
target_compile_definitions(jmem_faulty PUBLIC JMEM_PLANTED_FAULTS JMEM_HANDLES)
set_target_properties(jmem_faulty PROPERTIES
  POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)

jmemcheck_tests(runtime_tests FOLDER tests LIBRARIES jmem)
jmemcheck_tests(class_file_tests FOLDER tests/class_file LIBRARIES jmem)
find_package(rapidcheck REQUIRED)
jmemcheck_tests(off_heap_tests FOLDER tests/off_heap LIBRARIES jmem rapidcheck rapidcheck_gtest)
jmemcheck_tests(stack_tests FOLDER tests/stack LIBRARIES jmem rapidcheck rapidcheck_gtest)
jmemcheck_tests(reference_tests FOLDER tests/references LIBRARIES jmem rapidcheck rapidcheck_gtest)
jmemcheck_tests(method_area_tests FOLDER tests/classes LIBRARIES jmem rapidcheck rapidcheck_gtest)
jmemcheck_tests(lifecycle_tests FOLDER tests/lifecycle LIBRARIES jmem rapidcheck rapidcheck_gtest)
jmemcheck_tests(heap_scheme_tests FOLDER tests/schemes LIBRARIES jmem_faulty rapidcheck rapidcheck_gtest)
jmemcheck_tests(runtime_fault_tests FOLDER tests/faults LIBRARIES jmem_faulty)

if(JMEMCHECK_TESTS)
  foreach(example embedding leak)
    add_executable(jmem_${example}_example examples/${example}.cpp)
    set_target_properties(jmem_${example}_example PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests")
    target_link_libraries(jmem_${example}_example PRIVATE jmemcheck::runtime)
  endforeach()
  add_test(NAME runtime_embedding_example COMMAND jmem_embedding_example)
endif()
