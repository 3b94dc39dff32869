#include "server/http/gzip.h"

#include <absl/strings/ascii.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>

#include <new>
#include <utility>

namespace voxelforge::server {
namespace {

/// Adding 16 to the size of the window asks zlib for gzip's header and trailer.
constexpr int kGzipWindowBits = MAX_WBITS + 16;
constexpr int kDefaultMemoryLevel = 8;
constexpr uInt kOutputStepBytes = 16 << 10;

}  // namespace

bool acceptsGzip(const std::string& acceptEncoding) {
  const std::string codings =
      absl::StrReplaceAll(absl::AsciiStrToLower(acceptEncoding), {{" ", ""}, {"\t", ""}});
  for (const absl::string_view coding : absl::StrSplit(codings, ',')) {
    const std::pair<std::string, std::string> nameAndWeight = absl::StrSplit(coding, ";q=");
    if (const auto& [name, weightText] = nameAndWeight; name == "gzip") {
      double weight = 0;
      return weightText.empty() || (absl::SimpleAtod(weightText, &weight) && weight > 0);
    }
  }
  return false;
}

/// On meshes, zlib's default level takes four times as long as its fastest, and saves 6%.
GzipStream::GzipStream() {
  if (deflateInit2(&stream_, Z_BEST_SPEED, Z_DEFLATED, kGzipWindowBits, kDefaultMemoryLevel,
                   Z_DEFAULT_STRATEGY) != Z_OK) {
    throw std::bad_alloc();
  }
}

GzipStream::~GzipStream() { deflateEnd(&stream_); }

std::string GzipStream::compress(std::string_view bytes, bool isLast) {
  // zlib only reads its input, though the pointer is not const.
  stream_.next_in = reinterpret_cast<Bytef*>(const_cast<char*>(bytes.data()));
  stream_.avail_in = static_cast<uInt>(bytes.size());
  std::string output;
  do {
    const std::size_t start = output.size();
    output.resize(start + kOutputStepBytes);
    stream_.next_out = reinterpret_cast<Bytef*>(&output[start]);
    stream_.avail_out = kOutputStepBytes;
    deflate(&stream_, isLast ? Z_FINISH : Z_SYNC_FLUSH);
  } while (stream_.avail_out == 0);
  output.resize(output.size() - stream_.avail_out);
  return output;
}

}  // namespace voxelforge::server
