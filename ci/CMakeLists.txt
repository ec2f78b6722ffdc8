find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)

jmemcheck_sources(cli_sources cli)
add_executable(jmemcheck ${cli_sources})
target_include_directories(jmemcheck PRIVATE "${PROJECT_SOURCE_DIR}")
target_compile_definitions(jmemcheck PRIVATE JMEMCHECK_VERSION="${PROJECT_VERSION}")
target_compile_options(jmemcheck PRIVATE -O1)
target_link_libraries(jmemcheck PRIVATE CLI11::CLI11 fmt::fmt nlohmann_json::nlohmann_json)
target_link_libraries(jmemcheck PRIVATE jmem jmemcheck_heap_dump jmemcheck_layout)

jmemcheck_python_tests(script_tests FOLDER scripts/tests)
add_subdirectory(fuzz)
