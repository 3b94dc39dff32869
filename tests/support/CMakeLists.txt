add_library(voxelforge_test_support STATIC process.cpp temp_dir.cpp)
add_library(VoxelForge::test_support ALIAS voxelforge_test_support)
target_include_directories(voxelforge_test_support PUBLIC ${PROJECT_SOURCE_DIR})
target_compile_definitions(voxelforge_test_support
                           PRIVATE VOXELFORGE_BINARY="${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/voxelforge")
