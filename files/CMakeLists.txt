# Reads what a world file names. The core cannot, since it does no I/O and links no image library.
voxelforge_sources(sources .)
add_library(voxelforge_files STATIC ${sources})
add_library(VoxelForge::files ALIAS voxelforge_files)
target_include_directories(voxelforge_files PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>)
target_link_libraries(
  voxelforge_files
  PUBLIC VoxelForge::core absl::status absl::statusor
  PRIVATE absl::strings PkgConfig::voxelforge_png PkgConfig::voxelforge_tiff ZLIB::ZLIB)
