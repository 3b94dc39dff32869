find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)

voxelforge_sources(sources core server)
add_executable(bench main.cpp bench.cpp yardstick.cpp ${sources})
target_link_libraries(bench PRIVATE VoxelForge::core VoxelForge::proto nlohmann_json::nlohmann_json VoxelForge::test_support CLI11::CLI11 fmt::fmt)
add_dependencies(bench voxelforge)

# The yardstick is defined by its flags as much as by its source.
set_source_files_properties(yardstick.cpp PROPERTIES COMPILE_OPTIONS "-O2;-fno-tree-vectorize")
# A sanitizer's build has no use for timings.
if(VOXELFORGE_SANITIZE)
  set_target_properties(bench PROPERTIES EXCLUDE_FROM_ALL ON)
endif()
