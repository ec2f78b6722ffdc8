# The first python3 on PATH is often one that cannot see the distribution's packages, so each is asked.
function(jmemcheck_validate_python usable candidate)
  execute_process(COMMAND "${candidate}" -c "import sys, jinja2, jsonschema, matplotlib; assert sys.version_info >= (3, 11)"
    RESULT_VARIABLE status OUTPUT_QUIET ERROR_QUIET)
  if(NOT status EQUAL 0)
    set(${usable} FALSE PARENT_SCOPE)
  endif()
endfunction()

find_program(JMEMCHECK_PYTHON python3 VALIDATOR jmemcheck_validate_python
  DOC "Python 3.11 or later with Jinja2, jsonschema and Matplotlib, which renders the reports")
if(NOT JMEMCHECK_PYTHON)
  message(FATAL_ERROR "Found no Python 3.11 or later that imports jinja2, jsonschema and matplotlib. "
    "Run ci/scripts/setup, or name an interpreter with -DJMEMCHECK_PYTHON=PATH.")
endif()

file(MAKE_DIRECTORY "${JMEMCHECK_DATA_DIR}/python")
file(CREATE_LINK "${CMAKE_CURRENT_SOURCE_DIR}/jmemcheck_reports" "${JMEMCHECK_DATA_DIR}/python/jmemcheck_reports" SYMBOLIC)

jmemcheck_python_tests(report_tests FOLDER tests)
