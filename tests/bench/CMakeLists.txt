find_package(fmt REQUIRED)

# The yardstick is defined by its flags as much as by its source.
add_library(voxelforge_yardstick STATIC yardstick.cpp)
target_include_directories(voxelforge_yardstick PUBLIC ${PROJECT_SOURCE_DIR})
target_compile_options(voxelforge_yardstick PRIVATE -O2 -fno-tree-vectorize)

add_executable(tile_cost tile_cost.cpp)
target_link_libraries(tile_cost PRIVATE voxelforge_yardstick VoxelForge::test_support fmt::fmt)
add_dependencies(tile_cost voxelforge)
