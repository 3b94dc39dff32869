find_package(nlohmann_json 3.11 REQUIRED)
find_package(OpenSSL 3 REQUIRED GLOBAL)
find_package(PkgConfig REQUIRED)
find_package(prometheus-cpp REQUIRED)
find_package(spdlog REQUIRED GLOBAL)
find_package(SQLite3 3.37 REQUIRED)  # For STRICT tables.
find_package(ZLIB REQUIRED GLOBAL)
pkg_check_modules(httplib REQUIRED IMPORTED_TARGET GLOBAL cpp-httplib)
pkg_check_modules(libpq REQUIRED IMPORTED_TARGET GLOBAL libpq>=14)
pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash)

# All that the server does, with no gRPC or protobuf, so that it can run under ThreadSanitizer.
voxelforge_sources(backend_sources access authority base history log moderation net query
                   schedule tiles)
add_library(voxelforge_backend STATIC ${backend_sources})
add_library(VoxelForge::backend ALIAS voxelforge_backend)
target_include_directories(voxelforge_backend PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(
  voxelforge_backend
  PUBLIC VoxelForge::core absl::status absl::statusor absl::strings prometheus-cpp::core
         Threads::Threads
  PRIVATE absl::cleanup PkgConfig::libpq PkgConfig::xxhash spdlog::spdlog SQLite::SQLite3
          nlohmann_json::nlohmann_json OpenSSL::SSL absl::cord absl::str_format)
# For `voxelforge/proto/address.h`, which needs no protobuf.
target_include_directories(voxelforge_backend PRIVATE ${PROJECT_SOURCE_DIR}/proto/include)

find_path(GRPC_PROTO_ROOT grpc/health/v1/health.proto PATH_SUFFIXES share/grpc-proto REQUIRED)
voxelforge_proto_library(voxelforge_health ROOT ${GRPC_PROTO_ROOT} PROTOS grpc/health/v1/health)

voxelforge_sources(transport_sources http rpc)
add_library(voxelforge_server STATIC ${transport_sources} server.cpp)
add_library(VoxelForge::server ALIAS voxelforge_server)
set_source_files_properties(rpc/world_service.cpp PROPERTIES COMPILE_DEFINITIONS
                            VOXELFORGE_VERSION="${PROJECT_VERSION}")
target_link_libraries(
  voxelforge_server
  PUBLIC VoxelForge::backend spdlog::spdlog
  PRIVATE VoxelForge::proto absl::cleanup voxelforge_health gRPC::grpc++_reflection PkgConfig::httplib
          OpenSSL::SSL ZLIB::ZLIB)

add_subdirectory(console)
