# With JMEMCHECK_FUZZ each file here is a libFuzzer program. Without it they are declared but not built, so that the
# linters know how to compile them.
function(jmemcheck_fuzzer name library)
  if(JMEMCHECK_FUZZ)
    add_executable(fuzz_${name} ${name}_fuzzer.cpp)
    target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
  else()
    add_library(fuzz_${name} OBJECT EXCLUDE_FROM_ALL ${name}_fuzzer.cpp)
  endif()
  target_link_libraries(fuzz_${name} PRIVATE ${library})
endfunction()

jmemcheck_fuzzer(class_file jmem)
jmemcheck_fuzzer(heap_dump jmemcheck_heap_dump)
jmemcheck_fuzzer(trace jmemcheck_contract)
