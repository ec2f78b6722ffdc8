find_package(benchmark REQUIRED)

jmemcheck_sources(benchmark_sources .)
add_executable(jmem_bench ${benchmark_sources})
target_include_directories(jmem_bench PRIVATE "${PROJECT_SOURCE_DIR}")
target_compile_options(jmem_bench PRIVATE $<$<CONFIG:Release>:-O3>)
target_link_libraries(jmem_bench PRIVATE jmemcheck::runtime benchmark::benchmark_main "${JMEMCHECK_BOEHM_LIBRARY}")
