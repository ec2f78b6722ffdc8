# How every library, program and test of the project is declared.

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)

# The build tree has the shape of an installation, so the program finds its parts the same way in both.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
set(JMEMCHECK_MODULE_DIR "${PROJECT_BINARY_DIR}/lib/jmemcheck")
set(JMEMCHECK_DATA_DIR "${PROJECT_BINARY_DIR}/share/jmemcheck")

add_compile_options(-Wall -Wextra -Wshadow -Wno-missing-field-initializers
  $<$<BOOL:${JMEMCHECK_WERROR}>:-Werror>)

# Library headers cost more to compile than most of our files do, so files are compiled several at a time. Names in the
# anonymous namespaces of one target must therefore differ.
set(CMAKE_UNITY_BUILD ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 12)

# The programs do not name the folder in which they were built.
add_compile_options("-fmacro-prefix-map=${PROJECT_SOURCE_DIR}/=")

# Sets `result` to the C++ sources in the given folders and below, tests left out.
function(jmemcheck_sources result)
  list(TRANSFORM ARGN APPEND "/*.cpp" OUTPUT_VARIABLE patterns)
  file(GLOB_RECURSE sources RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" CONFIGURE_DEPENDS ${patterns})
  list(FILTER sources EXCLUDE REGEX "(^|/)tests/")
  set(${result} ${sources} PARENT_SCOPE)
endfunction()

# jmemcheck_library(NAME FOLDERS folder... [PUBLIC library...] [PRIVATE library...])
function(jmemcheck_library name)
  cmake_parse_arguments(arg "" "" "FOLDERS;PUBLIC;PRIVATE" ${ARGN})
  jmemcheck_sources(sources ${arg_FOLDERS})
  add_library(${name} STATIC ${sources})
  target_include_directories(${name} PUBLIC "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>")
  target_link_libraries(${name} PUBLIC ${arg_PUBLIC} PRIVATE ${arg_PRIVATE})
endfunction()

# jmemcheck_tests(NAME FOLDER folder LIBRARIES library...)
function(jmemcheck_tests name)
  if(NOT JMEMCHECK_TESTS)
    return()
  endif()
  cmake_parse_arguments(arg "" "FOLDER" "LIBRARIES" ${ARGN})
  file(GLOB sources CONFIGURE_DEPENDS "${arg_FOLDER}/*.cpp")
  add_executable(${name} ${sources})
  set_target_properties(${name} PROPERTIES UNITY_BUILD_BATCH_SIZE 0
    RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests")
  target_compile_options(${name} PRIVATE $<$<CONFIG:Release>:-O1>)
  target_link_libraries(${name} PRIVATE ${arg_LIBRARIES} GTest::gmock_main)
  gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES PROPERTIES LABELS ${name} TIMEOUT 300)
endfunction()

# jmemcheck_python_tests(NAME FOLDER folder)
# Each test_*.py in the folder becomes one CTest test, so that they run in parallel.
function(jmemcheck_python_tests name)
  if(NOT JMEMCHECK_TESTS)
    return()
  endif()
  cmake_parse_arguments(arg "" "FOLDER" "" ${ARGN})
  file(GLOB files CONFIGURE_DEPENDS "${arg_FOLDER}/test_*.py")
  foreach(file IN LISTS files)
    cmake_path(GET file STEM stem)
    add_test(NAME ${name}.${stem}
      COMMAND "${JMEMCHECK_PYTHON}" -m pytest -q -c "${PROJECT_SOURCE_DIR}/reports/pyproject.toml" "${file}")
    set_tests_properties(${name}.${stem} PROPERTIES LABELS "${name};python" TIMEOUT 300
      ENVIRONMENT "JMEMCHECK=${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/jmemcheck")
  endforeach()
endfunction()
