find_package(ZLIB REQUIRED)

jmemcheck_library(jmemcheck_heap_dump FOLDERS . PUBLIC jmemcheck_hprof PRIVATE jmem fmt::fmt)
jmemcheck_tests(heap_dump_tests FOLDER tests LIBRARIES jmemcheck_heap_dump ZLIB::ZLIB)
