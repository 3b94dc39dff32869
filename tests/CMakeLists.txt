find_package(GTest REQUIRED)
include(GoogleTest)

# Debian's gRPC is not clean under ThreadSanitizer, so that preset builds only this target.
add_custom_target(grpc_free_tests)

# voxelforge_test(NAME [GRPC_FREE] [FILTER gtest filter] SOURCES ... LIBRARIES ...)
# Tests run in the repository's root, so they name `worlds/...` by relative path.
function(voxelforge_test name)
  cmake_parse_arguments(PARSE_ARGV 1 test GRPC_FREE FILTER "SOURCES;LIBRARIES")
  add_executable(${name} ${test_SOURCES})
  target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR})
  target_link_libraries(${name} PRIVATE ${test_LIBRARIES} GTest::gmock GTest::gtest_main)
  target_compile_options(${name} PRIVATE -O0)  # Compiles faster; the work is in the libraries.
  set(label grpc)
  if(test_GRPC_FREE)
    set(label grpc_free)
    add_dependencies(grpc_free_tests ${name})
  endif()
  gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES
                       TEST_FILTER ${test_FILTER}
                       WORKING_DIRECTORY ${PROJECT_SOURCE_DIR} PROPERTIES LABELS ${label})
endfunction()

add_subdirectory(support)
add_subdirectory(core)
add_subdirectory(engine_header)
add_subdirectory(fuzz)
add_subdirectory(scripts)
if(NOT VOXELFORGE_CORE_ONLY)
  add_subdirectory(files)
  add_subdirectory(bench)
  add_compile_options(-O0)  # For the helpers of the rest too.
  foreach(part proto server client_sdk c_api unreal_client cli system compatibility deploy)
    add_subdirectory(${part})
  endforeach()
  if(VOXELFORGE_HAS_CONSOLE)
    add_subdirectory(console)
    add_subdirectory(packaging)
  endif()
endif()
