find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)

voxelforge_sources(sources core server)
add_executable(bench main.cpp bench.cpp yardstick.cpp ${sources})
target_link_libraries(bench PRIVATE VoxelForge::core VoxelForge::proto nlohmann_json::nlohmann_json VoxelForge::test_support CLI11::CLI11 fmt::fmt)
target_link_libraries(bench PRIVATE VoxelForge::hosting VoxelForge::client VoxelForge::files test_images
                                    test_postgres)
add_dependencies(bench voxelforge)

# The peers are optional. OpenVDB's own find module needs packages that its mesher does not.
find_package(meshoptimizer QUIET)
find_package(TBB QUIET)
find_package(Boost QUIET)
find_library(VOXELFORGE_OPENVDB openvdb)
find_library(VOXELFORGE_IMATH Imath)
target_link_libraries(bench PRIVATE core_test_support)
if(meshoptimizer_FOUND)
  target_link_libraries(bench PRIVATE meshoptimizer::meshoptimizer voxelforge_core_libraries)
  set_property(SOURCE core/codec.cpp core/meshoptimizer_peer.cpp
               APPEND PROPERTY COMPILE_DEFINITIONS VOXELFORGE_HAS_MESHOPTIMIZER)
endif()
if(VOXELFORGE_OPENVDB AND VOXELFORGE_IMATH AND TBB_FOUND AND Boost_FOUND)
  target_link_libraries(bench PRIVATE ${VOXELFORGE_OPENVDB} ${VOXELFORGE_IMATH} TBB::tbb)
  set_property(SOURCE core/meshing.cpp core/openvdb_peer.cpp
               APPEND PROPERTY COMPILE_DEFINITIONS VOXELFORGE_HAS_OPENVDB)
endif()

# The yardstick is defined by its flags as much as by its source.
set_source_files_properties(yardstick.cpp PROPERTIES COMPILE_OPTIONS "-O2;-fno-tree-vectorize")
# A sanitizer's build has no use for timings.
if(VOXELFORGE_SANITIZE)
  set_target_properties(bench PROPERTIES EXCLUDE_FROM_ALL ON)
endif()
