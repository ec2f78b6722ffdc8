jmemcheck_library(jmemcheck_layout FOLDERS . PRIVATE fmt::fmt)

jmemcheck_tests(layout_tests FOLDER tests LIBRARIES jmemcheck_layout)
if(JMEMCHECK_TESTS)
  target_compile_definitions(layout_tests PRIVATE MEASURED_LAYOUTS="${CMAKE_CURRENT_SOURCE_DIR}/tests/measured_layouts.txt")
endif()
