find_package(glm REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(stb REQUIRED IMPORTED_TARGET stb)
pkg_check_modules(tinygltf REQUIRED IMPORTED_TARGET tinygltf)

voxelforge_sources(sources .)
voxelforge_test(cli_tests SOURCES ${sources}
                LIBRARIES VoxelForge::files VoxelForge::test_support glm::glm nlohmann_json::nlohmann_json
                          PkgConfig::stb PkgConfig::tinygltf)
add_dependencies(cli_tests voxelforge)
