add_library(test_images STATIC image_writers.cpp)
target_include_directories(test_images PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(test_images PUBLIC PkgConfig::voxelforge_png PkgConfig::voxelforge_tiff)

voxelforge_test(files_tests SOURCES world_files_test.cpp
                LIBRARIES VoxelForge::files VoxelForge::test_support test_images ZLIB::ZLIB)
