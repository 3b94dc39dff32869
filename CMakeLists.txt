cmake_minimum_required(VERSION 3.25)
project(VoxelForge VERSION 0.1.0 LANGUAGES C CXX)

option(VOXELFORGE_CORE_ONLY "Build only the core, which needs no gRPC" OFF)
option(VOXELFORGE_BUILD_TESTS "Build the tests, examples and benchmarks" ${PROJECT_IS_TOP_LEVEL})
option(VOXELFORGE_WARNINGS_AS_ERRORS "Fail the build on a warning" ${PROJECT_IS_TOP_LEVEL})
option(VOXELFORGE_UNITY_BUILD "Compile files together: faster, but it hides missing includes" OFF)
set(VOXELFORGE_CORE_OPTIMIZATION -O3 CACHE STRING "The core's own level in a Release build")
set(VOXELFORGE_SANITIZE "" CACHE STRING "Sanitizers to build with, as given to -fsanitize")

include(cmake/toolchain.cmake)

add_subdirectory(core)
if(NOT VOXELFORGE_CORE_ONLY)
  add_subdirectory(proto)
  add_subdirectory(server)
  add_subdirectory(client_sdk)
  add_subdirectory(cli)
endif()

if(VOXELFORGE_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
else()
  add_subdirectory(tests/core/golden EXCLUDE_FROM_ALL)  # For scripts/determinism.
endif()

if(VOXELFORGE_UNITY_BUILD)
  include(cmake/unity.cmake)
endif()
