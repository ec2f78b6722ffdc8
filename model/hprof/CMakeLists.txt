find_package(ZLIB REQUIRED)

jmemcheck_library(jmemcheck_hprof FOLDERS . PUBLIC jmemcheck_layout PRIVATE fmt::fmt ZLIB::ZLIB)
