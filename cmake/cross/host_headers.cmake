# Lets scripts/determinism cross-compile the core with no library built for the target. Highway with
# one fixed target, nlohmann/json and xxHash need only the host's headers. zstd needs more, so a
# program built this way cannot call encodeTile or decodeTile.
set(VOXELFORGE_INSTALL OFF)
set(host_headers ${PROJECT_BINARY_DIR}/host_headers)
file(MAKE_DIRECTORY ${host_headers})
foreach(name hwy nlohmann xxhash.h zstd.h zstd_errors.h)
  file(CREATE_LINK /usr/include/${name} ${host_headers}/${name} SYMBOLIC)
endforeach()

add_library(voxelforge_core_libraries INTERFACE)
target_include_directories(voxelforge_core_libraries SYSTEM INTERFACE ${host_headers})
target_compile_definitions(voxelforge_core_libraries INTERFACE HWY_COMPILE_ONLY_STATIC
                                                               XXH_INLINE_ALL)
