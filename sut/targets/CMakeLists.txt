jmemcheck_library(jmemcheck_process FOLDERS process PUBLIC jmemcheck_contract PRIVATE fmt::fmt)
set_target_properties(jmemcheck_process PROPERTIES POSITION_INDEPENDENT_CODE ON)
jmemcheck_tests(process_tests FOLDER process/tests LIBRARIES jmemcheck_process)
add_subdirectory(jvm)
add_subdirectory(plugin)

find_package(tomlplusplus REQUIRED)
find_package(tsl-robin-map REQUIRED)

jmemcheck_library(jmemcheck_targets FOLDERS in_process native plugin/adapter registry
  PUBLIC jmemcheck_process PRIVATE jmem jmemcheck_jvm_target tomlplusplus::tomlplusplus tsl::robin_map fmt::fmt ${CMAKE_DL_LIBS})
target_compile_definitions(jmemcheck_targets PRIVATE JMEMCHECK_VERSION="${PROJECT_VERSION}")

jmemcheck_tests(in_process_tests FOLDER in_process/tests LIBRARIES jmemcheck_targets)

jmemcheck_sources(faulty_sources native planted_faults)
add_library(planted_faults MODULE ${faulty_sources})
target_link_libraries(planted_faults PRIVATE jmemcheck_contract jmemcheck_jvm jmem_faulty tsl::robin_map)
target_link_options(planted_faults PRIVATE -Wl,-Bsymbolic)
set_target_properties(planted_faults PROPERTIES PREFIX "" LIBRARY_OUTPUT_DIRECTORY "${JMEMCHECK_MODULE_DIR}"
  CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
