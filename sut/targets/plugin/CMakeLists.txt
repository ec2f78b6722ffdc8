# The plug-ins that come with the suite. Like anyone else's, they see nothing of it but the one header.
function(jmemcheck_plugin name source)
  add_library(${name}_plugin MODULE ${source})
  target_include_directories(${name}_plugin PRIVATE include)
  target_compile_options(${name}_plugin PRIVATE -O2)
  target_link_libraries(${name}_plugin PRIVATE ${ARGN})
  set_target_properties(${name}_plugin PROPERTIES PREFIX "" OUTPUT_NAME ${name} C_STANDARD 99
    LIBRARY_OUTPUT_DIRECTORY "${JMEMCHECK_MODULE_DIR}")
endfunction()

find_library(JMEMCHECK_BOEHM_LIBRARY gc REQUIRED)

jmemcheck_plugin(semispace example/semispace.c)
jmemcheck_plugin(boehm boehm/boehm.c "${JMEMCHECK_BOEHM_LIBRARY}")
