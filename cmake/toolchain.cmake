# Compiler settings that every target shares. They reach no directory of a project that includes
# this one, and they come after its own, which they override.

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_UNITY_BUILD OFF)  # Some files cannot be joined. unity.cmake knows which.

if(PROJECT_IS_TOP_LEVEL)
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
  set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
  if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
  endif()
  find_program(CCACHE_PROGRAM ccache)
  if(CCACHE_PROGRAM)
    # With a base directory, checkouts in different places share their cached objects. Huge pages
    # make the compiler about a tenth faster.
    set(CMAKE_CXX_COMPILER_LAUNCHER env CCACHE_BASEDIR=${PROJECT_SOURCE_DIR} CCACHE_NOHASHDIR=1
                                    GLIBC_TUNABLES=glibc.malloc.hugetlb=1 ${CCACHE_PROGRAM})
  endif()
  # g++ collects no garbage until it has used 1 GB.
  add_compile_options($<$<COMPILE_LANG_AND_ID:CXX,GNU>:--param=ggc-min-heapsize=1000000>)
  find_program(MOLD_PROGRAM mold)
  if(MOLD_PROGRAM AND NOT CMAKE_CROSSCOMPILING)
    add_link_options(-fuse-ld=mold)
  endif()
endif()

if(MSVC)
  # Untested. From Visual Studio 2022, /fp:precise fuses no operations.
  add_compile_options(/W3 /fp:precise /utf-8 /permissive- /Zc:preprocessor /bigobj)
  add_compile_definitions(NOMINMAX _CRT_SECURE_NO_WARNINGS)
  if(CMAKE_CXX_COMPILER_ID STREQUAL Clang)
    add_compile_options(/clang:-ffp-contract=off)
  elseif(MSVC_VERSION LESS 1930)
    message(FATAL_ERROR "Visual Studio 2022 or later is needed: older ones may change the terrain")
  endif()
elseif(NOT PROJECT_IS_TOP_LEVEL)
  # Games often set the opposite of each. Link-time optimisation could move the core's arithmetic
  # into a function that is compiled by the game's rules.
  add_compile_options(-w -fexceptions -frtti -fno-lto -fno-fast-math -ffp-contract=off)
else()
  # Designated initialisers leave fields at their defaults on purpose. g++ 12 reports overlaps that
  # cannot happen inside std::string's operator+ (GCC bug 105651).
  add_compile_options(-Wall -Wextra -Wshadow -Wno-missing-field-initializers
                      $<$<CXX_COMPILER_ID:GNU>:-Wno-restrict> -ffp-contract=off)
  if(VOXELFORGE_WARNINGS_AS_ERRORS)
    add_compile_options(-Werror)
  endif()
endif()

if(VOXELFORGE_SANITIZE)
  add_compile_options(-fsanitize=${VOXELFORGE_SANITIZE} -fno-sanitize-recover=all
                      -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${VOXELFORGE_SANITIZE})
  # With a sanitizer, Highway's emulated target takes minutes to compile. Its scalar one stands in.
  add_compile_definitions(VOXELFORGE_SANITIZED HWY_BROKEN_EMU128=1)
endif()
if(VOXELFORGE_SANITIZE MATCHES fuzzer)
  add_compile_definitions(FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION)
endif()

# Sets `variable` to every source file under the given directories, so that a new file needs no
# change to the build.
function(voxelforge_sources variable)
  list(TRANSFORM ARGN APPEND /*.cpp OUTPUT_VARIABLE patterns)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${patterns})
  set(${variable} ${sources} PARENT_SCOPE)
endfunction()
