// zstd for packed surfaces.
#pragma once

#include <zstd.h>

#include <memory>
#include <string>
#include <string_view>

#include "mesh/payload.h"

namespace VoxelForgeCore::detail {

/// Makes each of zstd's contexts when it is first needed, and keeps it: making one can cost more
/// than decompressing a tile. For one thread at a time.
class SurfaceCompressor {
 public:
  /// Gives one zstd frame, or nothing for no bytes. The frame may copy from `prefix`, and can then
  /// be read only with the same prefix.
  std::string compress(std::string_view packed, int level, std::string_view prefix = {});

  /// Gives the packed surface in a payload's body. Throws InputError unless that is one sound frame
  /// or nothing, and has the payload's hash.
  std::string decompress(const Payload& payload, std::string_view prefix = {});

 private:
  std::string readFrame(std::string_view frame, std::string_view prefix);

  std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> writer_{nullptr, ZSTD_freeCCtx};
  std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> reader_{nullptr, ZSTD_freeDCtx};
};

}  // namespace VoxelForgeCore::detail
