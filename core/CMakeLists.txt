# A build that has these libraries in another form defines this target first.
if(NOT TARGET voxelforge_core_libraries)
  voxelforge_find_core_dependencies(REQUIRED)
  find_package(nlohmann_json 3.11 REQUIRED)
  add_library(voxelforge_core_libraries INTERFACE)
  target_link_libraries(
    voxelforge_core_libraries INTERFACE hwy::hwy $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>
                                        PkgConfig::voxelforge_zstd PkgConfig::voxelforge_xxhash)
endif()

voxelforge_sources(sources src)
add_library(voxelforge_core STATIC ${sources})
add_library(VoxelForge::core ALIAS voxelforge_core)
target_compile_features(voxelforge_core PUBLIC cxx_std_20)
target_include_directories(voxelforge_core PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
                           PRIVATE src)
target_link_libraries(voxelforge_core PRIVATE voxelforge_core_libraries)
if(NOT MSVC)
  # Neither flag changes a value: they let the compiler vectorise selects and square roots.
  target_compile_options(voxelforge_core PRIVATE -fno-math-errno -fno-trapping-math)
  # A game's Debug build still needs its tiles in time. Only our own is for debugging the core.
  set(debugged $<AND:$<BOOL:${PROJECT_IS_TOP_LEVEL}>,$<CONFIG:Debug>>)
  target_compile_options(voxelforge_core PRIVATE $<$<NOT:${debugged}>:${VOXELFORGE_CORE_OPTIMIZATION}>)
endif()
if(VOXELFORGE_SANITIZE)
  # The linker keeps the first copy of an inline function, and only the core's are optimised.
  set(first LINKER:--whole-archive,$<TARGET_FILE:voxelforge_core>,--no-whole-archive)
  target_link_options(voxelforge_core INTERFACE
                      $<BUILD_INTERFACE:$<$<STREQUAL:$<TARGET_PROPERTY:TYPE>,EXECUTABLE>:${first}>>)
endif()
