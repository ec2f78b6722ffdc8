cmake_minimum_required(VERSION 3.25)
project(jmemcheck VERSION 0.1.0 LANGUAGES C CXX
  DESCRIPTION "Property-based conformance and stress suite for JVM memory")

option(JMEMCHECK_TESTS "Build the tests and benchmarks" ${PROJECT_IS_TOP_LEVEL})
option(JMEMCHECK_WERROR "Treat compiler warnings as errors" OFF)
option(JMEMCHECK_FUZZ "Build the libFuzzer programs, and instrument everything for them (needs Clang)" OFF)

include(ci/cmake/targets.cmake)
if(JMEMCHECK_FUZZ)
  add_compile_options(-fsanitize=fuzzer-no-link)
  add_link_options(-fsanitize=fuzzer-no-link)
endif()

find_package(Threads REQUIRED)
find_package(fmt REQUIRED)
if(JMEMCHECK_TESTS)
  enable_testing()
  find_package(GTest REQUIRED)
  include(GoogleTest)
endif()

# Lowest layer first; docs/architecture.md says what each may include.
add_subdirectory(model)
add_subdirectory(sut/runtime)
add_subdirectory(sut/targets)
add_subdirectory(properties)
add_subdirectory(stress)
add_subdirectory(reports)
add_subdirectory(ci)
include(ci/package/package.cmake)
