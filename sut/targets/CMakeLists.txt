jmemcheck_library(jmemcheck_process FOLDERS process PUBLIC jmemcheck_contract PRIVATE fmt::fmt)
jmemcheck_tests(process_tests FOLDER process/tests LIBRARIES jmemcheck_process)
add_subdirectory(jvm)
