find_package(benchmark REQUIRED)

jmemcheck_sources(benchmark_sources .)
list(FILTER benchmark_sources EXCLUDE REGEX "^suite/")
add_executable(jmem_bench ${benchmark_sources})
target_include_directories(jmem_bench PRIVATE "${PROJECT_SOURCE_DIR}")
target_compile_options(jmem_bench PRIVATE $<$<CONFIG:Release>:-O3>)
target_link_libraries(jmem_bench PRIVATE jmemcheck::runtime benchmark::benchmark_main "${JMEMCHECK_BOEHM_LIBRARY}")

add_executable(suite_bench suite/stages.cpp)
target_link_libraries(suite_bench PRIVATE jmemcheck_properties jmemcheck_targets benchmark::benchmark_main)
