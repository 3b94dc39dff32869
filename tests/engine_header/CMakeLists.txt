add_executable(after_unreal after_unreal.cpp)
target_link_libraries(after_unreal PRIVATE VoxelForge::core)
target_compile_options(after_unreal PRIVATE -fno-exceptions)
# The sanitizer checks each virtual call by the RTTI of its object.
if(NOT VOXELFORGE_SANITIZE MATCHES undefined)
  target_compile_options(after_unreal PRIVATE -fno-rtti)
endif()
add_test(NAME PublicHeader.WorksAfterUnrealsMacros COMMAND after_unreal)
