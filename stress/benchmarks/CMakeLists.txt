find_package(benchmark REQUIRED)

jmemcheck_sources(benchmark_sources .)
list(FILTER benchmark_sources EXCLUDE REGEX "^suite/")
add_executable(jmem_bench ${benchmark_sources})
target_include_directories(jmem_bench PRIVATE "${PROJECT_SOURCE_DIR}")
target_compile_options(jmem_bench PRIVATE $<$<CONFIG:Release>:-O3>)
target_link_libraries(jmem_bench PRIVATE jmemcheck::runtime benchmark::benchmark_main "${JMEMCHECK_BOEHM_LIBRARY}")

add_executable(jmem_handles_bench EXCLUDE_FROM_ALL yardstick/harness.cpp yardstick/native.cpp)
target_include_directories(jmem_handles_bench PRIVATE "${PROJECT_SOURCE_DIR}")
target_compile_options(jmem_handles_bench PRIVATE $<$<CONFIG:Release>:-O3>)
target_link_libraries(jmem_handles_bench PRIVATE jmem_handles benchmark::benchmark_main)
set_target_properties(jmem_handles_bench PROPERTIES EXPORT_COMPILE_COMMANDS OFF)

add_executable(suite_bench suite/stages.cpp)
target_link_libraries(suite_bench PRIVATE jmemcheck_properties jmemcheck_targets benchmark::benchmark_main)
