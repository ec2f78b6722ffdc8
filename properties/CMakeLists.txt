find_package(nlohmann_json REQUIRED)
find_package(rapidcheck REQUIRED)

jmemcheck_library(jmemcheck_properties FOLDERS generators runner shrinking
  PUBLIC jmemcheck_oracle jmemcheck_process PRIVATE rapidcheck nlohmann_json::nlohmann_json fmt::fmt)

jmemcheck_tests(property_tests FOLDER tests LIBRARIES jmemcheck_properties jmemcheck_targets rapidcheck_gtest)
jmemcheck_tests(threaded_trace_tests FOLDER tests/threaded LIBRARIES jmemcheck_properties jmemcheck_targets)
if(JMEMCHECK_TESTS)
  add_dependencies(property_tests planted_faults)
  add_dependencies(threaded_trace_tests planted_faults)
endif()
jmemcheck_tests(reproducer_tests FOLDER tests/reproducers LIBRARIES jmemcheck_properties jmemcheck_jvm_target)
if(JMEMCHECK_TESTS)
  target_compile_definitions(reproducer_tests PRIVATE SOURCE_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}/tests/reproducers")
endif()
