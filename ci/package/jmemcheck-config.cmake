include(CMakeFindDependencyMacro)
find_dependency(Threads)
find_dependency(fmt)

include("${CMAKE_CURRENT_LIST_DIR}/jmemcheck-targets.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/jmemcheck_add_test.cmake")
