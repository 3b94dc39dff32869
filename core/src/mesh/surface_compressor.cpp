#include "mesh/surface_compressor.h"

#include <new>

#include "mesh/surface_bytes.h"

namespace VoxelForgeCore::detail {
namespace {

/// With valid arguments and room for the worst case, zstd can fail only to allocate.
std::size_t orBadAlloc(std::size_t result) {
  if (ZSTD_isError(result) != 0) {
    throw std::bad_alloc();
  }
  return result;
}

template <typename Context>
Context* orBadAlloc(Context* context) {
  if (context == nullptr) {
    throw std::bad_alloc();
  }
  return context;
}

}  // namespace

std::string SurfaceCompressor::compress(std::string_view packed, int level,
                                        std::string_view prefix) {
  if (packed.empty()) {
    return {};
  }
  if (!writer_) {
    writer_.reset(orBadAlloc(ZSTD_createCCtx()));
  }
  std::string frame(ZSTD_compressBound(packed.size()), '\0');
  orBadAlloc(ZSTD_CCtx_setParameter(writer_.get(), ZSTD_c_compressionLevel, level));
  orBadAlloc(ZSTD_CCtx_refPrefix(writer_.get(), prefix.data(), prefix.size()));
  frame.resize(orBadAlloc(
      ZSTD_compress2(writer_.get(), frame.data(), frame.size(), packed.data(), packed.size())));
  return frame;
}

std::string SurfaceCompressor::decompress(const Payload& payload, std::string_view prefix) {
  std::string packed = payload.body.empty() ? std::string() : readFrame(payload.body, prefix);
  if (hashOfPacked(packed, payload.key.lod) != payload.hash) {
    refusePayload("its content does not have the hash that it states");
  }
  return packed;
}

std::string SurfaceCompressor::readFrame(std::string_view frame, std::string_view prefix) {
  // The library's two error values are both past the limit.
  const unsigned long long size = ZSTD_getFrameContentSize(frame.data(), frame.size());
  if (size > kMaxPackedSurfaceBytes) {
    refusePayload("its zstd frame does not state a size that a tile can have");
  }
  if (!reader_) {
    reader_.reset(orBadAlloc(ZSTD_createDCtx()));
  }
  std::string packed(size, '\0');
  // An empty prefix is set too, which drops any that a refused frame left behind.
  orBadAlloc(ZSTD_DCtx_refPrefix(reader_.get(), prefix.data(), prefix.size()));
  if (ZSTD_findFrameCompressedSize(frame.data(), frame.size()) != frame.size() ||
      ZSTD_decompressDCtx(reader_.get(), packed.data(), size, frame.data(), frame.size()) != size) {
    refusePayload("its zstd frame is damaged or padded");
  }
  return packed;
}

}  // namespace VoxelForgeCore::detail
