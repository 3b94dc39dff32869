# Compiles each directory of a target, such as core/src/ops or tests/server, or else the whole target,
# as one file. Most of the time for a file alone goes on its headers and their templates.

# The cross builds have no zstd, so their linker must be able to leave these out.
set(separable_sources core/src/mesh/patch_codec.cpp core/src/mesh/surface_compressor.cpp
                      core/src/mesh/tile_codec.cpp)

function(voxelforge_unite directory)
  get_directory_property(targets DIRECTORY ${directory} BUILDSYSTEM_TARGETS)
  foreach(target IN LISTS targets)
    get_target_property(excluded ${target} EXCLUDE_FROM_ALL)
    if(excluded)  # No check would notice a clash in it.
      continue()
    endif()
    set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
    get_target_property(type ${target} TYPE)
    if(type MATCHES "EXECUTABLE|(STATIC|SHARED|OBJECT)_LIBRARY")
      # g++ takes the joined files for headers, where a private type would be a fault.
      target_compile_options(${target} PRIVATE $<$<COMPILE_LANG_AND_ID:CXX,GNU>:-Wno-subobject-linkage>)
    endif()
    get_target_property(sources ${target} SOURCES)
    list(FILTER sources INCLUDE REGEX "\\.(cpp|grpc\\.pb\\.cc)$")
    foreach(source IN LISTS sources)
      cmake_path(ABSOLUTE_PATH source BASE_DIRECTORY ${directory} NORMALIZE)
      file(RELATIVE_PATH path ${PROJECT_SOURCE_DIR} ${source})
      get_source_file_property(generated ${source} DIRECTORY ${directory} GENERATED)
      if(generated)
        set(group generated)
      else()
        # A file's macros would reach the files after it. Highway's kernels all have one.
        file(STRINGS ${source} macros REGEX "^#(define|undef)")
        if(macros OR path IN_LIST separable_sources)
          continue()
        endif()
        set(group all)
        if(NOT VOXELFORGE_UNITY_TARGETS)
          string(REGEX MATCH "^[^/]+/(src/)?([^/]+/)?" group ${path})
          string(MAKE_C_IDENTIFIER ${group} group)
        endif()
      endif()
      set_source_files_properties(${source} DIRECTORY ${directory} PROPERTIES UNITY_GROUP ${group})
    endforeach()
  endforeach()
  get_directory_property(children DIRECTORY ${directory} SUBDIRECTORIES)
  foreach(child IN LISTS children)
    voxelforge_unite(${child})
  endforeach()
endfunction()

voxelforge_unite(${PROJECT_SOURCE_DIR})
