add_subdirectory(golden)

voxelforge_sources(support_sources support)
add_library(core_test_support STATIC ${support_sources})
target_include_directories(core_test_support PUBLIC ${PROJECT_SOURCE_DIR}/core/src)
target_link_libraries(core_test_support PUBLIC VoxelForge::core VoxelForge::test_support)
if(VOXELFORGE_SANITIZE)
  target_compile_options(core_test_support PRIVATE -O1)  # Its checks sort millions of edges.
endif()

if(VOXELFORGE_SANITIZE STREQUAL address,undefined)
  # ccache knows the option only by this name.
  target_compile_options(
    voxelforge_core PRIVATE -fsanitize-blacklist=${PROJECT_SOURCE_DIR}/tests/sample_loops.ignorelist)
endif()

voxelforge_sources(sources .)
list(FILTER sources INCLUDE REGEX _test.cpp$)
if(VOXELFORGE_SANITIZE STREQUAL thread)
  # The core starts no thread, so only a test that does can show a race.
  foreach(source IN LISTS sources)
    file(STRINGS ${source} threading REGEX "^#include .*(thread|future|scheduler)")
    if(NOT threading)
      list(REMOVE_ITEM sources ${source})
    endif()
  endforeach()
  set(filter "*Thread*:Regions.*:ApiSamples.*")
endif()
voxelforge_test(core_tests GRPC_FREE FILTER ${filter} SOURCES ${sources}
                LIBRARIES core_test_support golden_hashing voxelforge_core_libraries)
