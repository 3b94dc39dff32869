find_package(hwy REQUIRED)
find_package(nlohmann_json REQUIRED)

voxelforge_sources(sources .)
voxelforge_test(core_tests GRPC_FREE SOURCES ${sources}
                LIBRARIES VoxelForge::core VoxelForge::test_support hwy::hwy nlohmann_json::nlohmann_json)
target_include_directories(core_tests PRIVATE ${PROJECT_SOURCE_DIR}/core/src)
