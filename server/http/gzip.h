// The gzip content encoding, for a response that is streamed.
#pragma once

#include <zlib.h>

#include <string>
#include <string_view>

namespace voxelforge::server {

/// Whether the value of an Accept-Encoding header names gzip, with a weight above zero.
bool acceptsGzip(const std::string& acceptEncoding);

/// One gzip stream. httplib's own holds bytes back until it has a block, which would delay an edit.
/// For one thread at a time.
class GzipStream {
 public:
  GzipStream();
  GzipStream(const GzipStream&) = delete;
  GzipStream& operator=(const GzipStream&) = delete;
  ~GzipStream();

  /// Gives the next part of the stream, from which a reader can recover all of `bytes` at once.
  std::string compress(std::string_view bytes, bool isLast);

 private:
  z_stream stream_{};
};

}  // namespace voxelforge::server
