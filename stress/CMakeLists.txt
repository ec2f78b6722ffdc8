if(JMEMCHECK_TESTS)
  add_subdirectory(benchmarks)
endif()
