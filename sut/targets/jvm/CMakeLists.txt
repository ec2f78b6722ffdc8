# The probe is compiled here and embedded in the library, so that users need no Java compiler.

find_program(JMEMCHECK_ECJ ecj REQUIRED DOC "The Eclipse compiler, which still writes class files of version 49")

add_executable(jmemcheck_probe_constants embedding/write_constants.cpp)
target_link_libraries(jmemcheck_probe_constants PRIVATE jmemcheck_contract fmt::fmt)
set_target_properties(jmemcheck_probe_constants PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")

# Constants.java keeps its time stamp while its content stays, which spares most runs of the compiler.
add_custom_command(OUTPUT Constants.java
  COMMAND jmemcheck_probe_constants Constants.new
  COMMAND "${CMAKE_COMMAND}" -E copy_if_different Constants.new Constants.java
  DEPENDS jmemcheck_probe_constants
  VERBATIM)

file(GLOB probe_sources CONFIGURE_DEPENDS probe/*.java)
set(embed_script "${CMAKE_CURRENT_SOURCE_DIR}/embedding/embed_classes.cmake")
add_custom_command(OUTPUT compiled_probe.cpp
  COMMAND "${CMAKE_COMMAND}" -E rm -rf classes
  COMMAND "${JMEMCHECK_ECJ}" -1.5 -encoding UTF-8 -proc:none -g:lines,source $<$<BOOL:${JMEMCHECK_WERROR}>:-failOnWarning>
    -d classes Constants.java ${probe_sources}
  COMMAND "${CMAKE_COMMAND}" -DCLASSES=classes/probe -DOUTPUT=compiled_probe.cpp -P "${embed_script}"
  DEPENDS Constants.java ${probe_sources} "${embed_script}"
  COMMENT "Compiling the Java probe"
  VERBATIM COMMAND_EXPAND_LISTS)

jmemcheck_library(jmemcheck_jvm FOLDERS bytecode classes wire driver
  PUBLIC jmemcheck_contract jmemcheck_process PRIVATE fmt::fmt)
target_sources(jmemcheck_jvm PRIVATE compiled_probe.cpp)
# The native target defines some of the same class files, also inside the module with planted faults.
set_target_properties(jmemcheck_jvm PROPERTIES
  POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)

file(GLOB reproducer_texts CONFIGURE_DEPENDS reproducer/java/*)
add_custom_command(OUTPUT reproducer_texts.cpp
  COMMAND "${CMAKE_COMMAND}" "-DFOLDER=${CMAKE_CURRENT_SOURCE_DIR}/reproducer/java" -DOUTPUT=reproducer_texts.cpp
    -P "${CMAKE_CURRENT_SOURCE_DIR}/reproducer/embed_text.cmake"
  DEPENDS ${reproducer_texts} reproducer/embed_text.cmake
  VERBATIM)

jmemcheck_library(jmemcheck_jvm_target FOLDERS reproducer PUBLIC jmemcheck_jvm PRIVATE fmt::fmt)
target_sources(jmemcheck_jvm_target PRIVATE jvm_target.cpp reproducer_texts.cpp)
target_compile_options(jmemcheck_jvm_target PRIVATE $<$<CONFIG:Release>:-O1>)
set_source_files_properties("${CMAKE_CURRENT_BINARY_DIR}/reproducer_texts.cpp" PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

jmemcheck_tests(jvm_tests FOLDER tests LIBRARIES jmemcheck_jvm_target)
