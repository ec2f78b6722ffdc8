if(JMEMCHECK_TESTS)
  add_subdirectory(benchmarks)
endif()
add_subdirectory(heap_dump)
