jmemcheck_library(jmemcheck_contract FOLDERS contract PRIVATE fmt::fmt)
# The module with the planted faults has a copy of its own.
set_target_properties(jmemcheck_contract PROPERTIES
  POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
jmemcheck_library(jmemcheck_oracle FOLDERS oracle PUBLIC jmemcheck_contract PRIVATE jmemcheck_hprof jmemcheck_layout fmt::fmt)
jmemcheck_tests(model_tests FOLDER tests LIBRARIES jmemcheck_oracle fmt::fmt)
add_subdirectory(hprof)
add_subdirectory(layout)
