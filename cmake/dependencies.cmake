# Finds what a program that links our static libraries must link too. The build and the installed
# package both use this. Each macro takes REQUIRED or QUIET.

macro(voxelforge_find_core_dependencies mode)
  find_package(hwy ${mode})
  find_package(PkgConfig ${mode})
  if(PKG_CONFIG_FOUND)
    # The prefixes keep their cache entries apart from those of the caller's own search.
    pkg_check_modules(voxelforge_zstd ${mode} IMPORTED_TARGET libzstd)
    pkg_check_modules(voxelforge_xxhash ${mode} IMPORTED_TARGET libxxhash)
  endif()
endmacro()

macro(voxelforge_find_client_dependencies mode)
  find_package(Threads ${mode})
  # Debian's Protobuf ships no CMake package, so CMake's own module is the second choice.
  find_package(Protobuf CONFIG QUIET)
  if(NOT Protobuf_FOUND)
    find_package(Protobuf MODULE ${mode})
  endif()
  find_package(absl ${mode})
  find_package(gRPC ${mode})
  find_package(OpenSSL ${mode})
  find_package(SQLite3 3.37 ${mode})  # For STRICT tables.
  find_package(ZLIB ${mode})
  find_package(PkgConfig ${mode})
  if(PKG_CONFIG_FOUND)
    pkg_check_modules(voxelforge_png ${mode} IMPORTED_TARGET libpng)
    # From this version, each file has its own error handler.
    pkg_check_modules(voxelforge_tiff ${mode} IMPORTED_TARGET libtiff-4>=4.5)
  endif()
endmacro()
