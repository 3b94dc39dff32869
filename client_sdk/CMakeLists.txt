find_package(Threads REQUIRED)

voxelforge_sources(sources src)
add_library(voxelforge_client STATIC ${sources})
add_library(VoxelForge::client ALIAS voxelforge_client)
target_include_directories(voxelforge_client PUBLIC include PRIVATE src)
target_link_libraries(
  voxelforge_client
  PUBLIC VoxelForge::core absl::status absl::statusor
  PRIVATE VoxelForge::proto absl::random_random absl::strings Threads::Threads)

if(VOXELFORGE_BUILD_TESTS)
  add_executable(dig_example examples/dig.cpp)
  target_link_libraries(dig_example PRIVATE VoxelForge::client)
endif()
