add_library(jmemcheck_plugin INTERFACE)
target_include_directories(jmemcheck_plugin INTERFACE "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>")
add_library(jmemcheck::plugin ALIAS jmemcheck_plugin)

# The plug-ins that come with the suite. Like anyone else's, they see nothing of it but the one header.
function(jmemcheck_plugin name sources)
  add_library(${name}_plugin MODULE ${sources})
  target_compile_options(${name}_plugin PRIVATE -O2)
  target_link_libraries(${name}_plugin PRIVATE jmemcheck::plugin ${ARGN})
  set_target_properties(${name}_plugin PROPERTIES PREFIX "" OUTPUT_NAME ${name} C_STANDARD 99
    LIBRARY_OUTPUT_DIRECTORY "${JMEMCHECK_MODULE_DIR}")
endfunction()

find_library(JMEMCHECK_BOEHM_LIBRARY gc REQUIRED)

jmemcheck_plugin(semispace example/semispace.c)
jmemcheck_plugin(with_references example/with_references.c)
jmemcheck_plugin(boehm "boehm/boehm.c;boehm/references.c" "${JMEMCHECK_BOEHM_LIBRARY}")
