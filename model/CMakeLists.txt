jmemcheck_library(jmemcheck_contract FOLDERS contract PRIVATE fmt::fmt)
add_subdirectory(layout)
