find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(tomlplusplus REQUIRED)

jmemcheck_sources(cli_sources cli)
add_executable(jmemcheck ${cli_sources})
target_include_directories(jmemcheck PRIVATE "${PROJECT_SOURCE_DIR}")
target_compile_definitions(jmemcheck PRIVATE
  JMEMCHECK_VERSION="${PROJECT_VERSION}" JMEMCHECK_PYTHON="${JMEMCHECK_PYTHON}")
target_compile_options(jmemcheck PRIVATE $<$<CONFIG:Release>:-O1>)
target_link_libraries(jmemcheck PRIVATE CLI11::CLI11 fmt::fmt nlohmann_json::nlohmann_json tomlplusplus::tomlplusplus
  jmem jmemcheck_heap_dump jmemcheck_layout jmemcheck_properties jmemcheck_scenarios jmemcheck_targets)
add_dependencies(jmemcheck planted_faults boehm_plugin semispace_plugin with_references_plugin)

jmemcheck_python_tests(command_tests FOLDER tests)
jmemcheck_python_tests(script_tests FOLDER scripts/tests)
add_subdirectory(fuzz)
