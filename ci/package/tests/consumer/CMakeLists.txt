# A user's project. It takes jmemcheck from JMEMCHECK_GIT_URL if that is set, and else from an installation.
cmake_minimum_required(VERSION 3.25)
project(consumer C CXX)

if(JMEMCHECK_GIT_URL)
  include(FetchContent)
  FetchContent_Declare(jmemcheck GIT_REPOSITORY "${JMEMCHECK_GIT_URL}" GIT_TAG "${JMEMCHECK_GIT_TAG}")
  FetchContent_MakeAvailable(jmemcheck)
else()
  find_package(jmemcheck 0.1 REQUIRED)
endif()

enable_testing()
add_executable(embedding ../../../../sut/runtime/examples/embedding.cpp)
target_link_libraries(embedding PRIVATE jmemcheck::runtime)
add_test(NAME embedding COMMAND embedding)

add_library(collector MODULE ../../../../sut/targets/plugin/example/semispace.c)
target_link_libraries(collector PRIVATE jmemcheck::plugin)
jmemcheck_add_test(NAME conformance TARGET "plugin:$<TARGET_FILE:collector>" SHARDS 2 ARGS --cases 16)
