find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)

voxelforge_sources(sources .)
set(load_sources ../../cli/load/histogram.cpp ../../cli/load/sightings.cpp)
voxelforge_test(system_tests SOURCES ${sources} ${load_sources}
                LIBRARIES voxelforge_test_game VoxelForge::client VoxelForge::test_support
                          nlohmann_json::nlohmann_json PkgConfig::httplib server_test_support
                          test_postgres fmt::fmt gRPC::grpc++)
target_compile_definitions(system_tests PRIVATE DIG_EXAMPLE="$<TARGET_FILE:dig_example>")
add_dependencies(system_tests voxelforge dig_example)
