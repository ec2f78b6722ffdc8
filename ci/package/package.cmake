# What users get: by cmake --install, as a .deb or a tarball from cpack, or by FetchContent.

include(CMakePackageConfigHelpers)
include("${CMAKE_CURRENT_LIST_DIR}/jmemcheck_add_test.cmake")
add_executable(jmemcheck::jmemcheck ALIAS jmemcheck)

# The folders are fixed, because the program finds its parts relative to itself.
set_target_properties(jmem PROPERTIES EXPORT_NAME runtime)
set_target_properties(jmemcheck_plugin PROPERTIES EXPORT_NAME plugin)
install(TARGETS jmemcheck jmem jmemcheck_plugin EXPORT jmemcheck
  RUNTIME DESTINATION bin ARCHIVE DESTINATION lib INCLUDES DESTINATION include)
install(TARGETS planted_faults boehm_plugin semispace_plugin LIBRARY DESTINATION lib/jmemcheck)
install(DIRECTORY sut/targets/plugin/include/jmemcheck DESTINATION include)
install(DIRECTORY sut/runtime/jmem DESTINATION include FILES_MATCHING PATTERN "*.hpp")
install(DIRECTORY reports/jmemcheck_reports DESTINATION share/jmemcheck/python PATTERN __pycache__ EXCLUDE)
install(FILES sut/runtime/examples/embedding.cpp sut/targets/plugin/example/semispace.c
  sut/targets/plugin/example/with_references.c ci/workflow.yml DESTINATION share/jmemcheck/examples)
install(DIRECTORY ci/known-failures DESTINATION share/jmemcheck)
install(DIRECTORY docs DESTINATION share/doc/jmemcheck)
install(FILES README.md CHANGELOG.md DESTINATION share/doc/jmemcheck)
install(SCRIPT ci/package/install_linked_files.cmake)

set(version_file "${PROJECT_BINARY_DIR}/jmemcheck-config-version.cmake")
write_basic_package_version_file("${version_file}" COMPATIBILITY SameMinorVersion)
install(EXPORT jmemcheck NAMESPACE jmemcheck:: FILE jmemcheck-targets.cmake DESTINATION lib/cmake/jmemcheck)
install(FILES "${version_file}" ci/package/jmemcheck-config.cmake ci/package/jmemcheck_add_test.cmake
  DESTINATION lib/cmake/jmemcheck)

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR DEB TGZ)
  set(CPACK_STRIP_FILES ON)
  set(CPACK_PACKAGE_CONTACT "jmemcheck maintainers")
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  set(CPACK_DEBIAN_PACKAGE_DEPENDS "python3 (>= 3.11), python3-jinja2, python3-jsonschema, python3-matplotlib")
  set(CPACK_DEBIAN_PACKAGE_RECOMMENDS libfmt-dev)
  set(CPACK_DEBIAN_PACKAGE_SUGGESTS default-jre-headless)
  include(CPack)
endif()
