voxelforge_test(proto_tests SOURCES convert_test.cpp LIBRARIES VoxelForge::proto)
