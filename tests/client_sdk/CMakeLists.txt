add_library(voxelforge_test_game STATIC support/game.cpp)
target_include_directories(voxelforge_test_game PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(voxelforge_test_game PUBLIC VoxelForge::client_logic GTest::gmock)

file(GLOB sources CONFIGURE_DEPENDS *_test.cpp)
voxelforge_test(
  client_tests
  SOURCES ${sources} support/served_world.cpp support/tampering_proxy.cpp
  LIBRARIES voxelforge_test_game VoxelForge::client VoxelForge::proto
            VoxelForge::server VoxelForge::test_support)
target_compile_definitions(client_tests
                           PRIVATE GAME_SERVER_EXAMPLE="$<TARGET_FILE:game_server_example>")
add_dependencies(client_tests game_server_example)

# The parts that hold the SDK's threads and locks, without a server.
voxelforge_sources(sources parts)
voxelforge_test(client_part_tests GRPC_FREE SOURCES ${sources}
                LIBRARIES voxelforge_test_game VoxelForge::test_support)
target_include_directories(client_part_tests PRIVATE ${PROJECT_SOURCE_DIR}/client_sdk/src)

# Whole clients and servers, joined without gRPC.
voxelforge_sources(sources simulation)
voxelforge_test(client_simulation_tests GRPC_FREE SOURCES ${sources}
                LIBRARIES voxelforge_test_game VoxelForge::client_offline server_test_support)
