// Reads the first image of a TIFF, in strips or in tiles. A GeoTIFF's own coordinates are ignored.
#include <absl/strings/numbers.h>
#include <absl/strings/str_cat.h>
#include <tiffio.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdio>
#include <cstring>
#include <limits>
#include <memory>
#include <optional>

#include "files/images.h"

namespace voxelforge::files {
namespace {

/// A TIFF in memory, as libtiff's client interface wants it.
class TiffFile {
 public:
  explicit TiffFile(std::string_view bytes) : bytes_(bytes) {
    const std::unique_ptr<TIFFOpenOptions, decltype(&TIFFOpenOptionsFree)> options(
        TIFFOpenOptionsAlloc(), TIFFOpenOptionsFree);
    TIFFOpenOptionsSetErrorHandlerExtR(options.get(), noteError, this);
    TIFFOpenOptionsSetWarningHandlerExtR(
        options.get(), [](TIFF*, void*, const char*, const char*, va_list) { return 1; }, nullptr);
    tiff_.reset(TIFFClientOpenExt(
        "TIFF", "rm", this, read, [](thandle_t, void*, tmsize_t) -> tmsize_t { return 0; }, seek,
        [](thandle_t) { return 0; },
        [](thandle_t file) -> toff_t { return of(file).bytes_.size(); }, nullptr, nullptr,
        options.get()));
  }
  TiffFile(const TiffFile&) = delete;
  TiffFile& operator=(const TiffFile&) = delete;
  ~TiffFile() = default;

  /// Null if the header is damaged.
  TIFF* get() const { return tiff_.get(); }

  template <typename Value>
  Value field(std::uint32_t tag, Value absent = 0) const {
    TIFFGetFieldDefaulted(get(), tag, &absent);
    return absent;
  }

  /// The number that GDAL writes where it has no height.
  std::optional<double> noDataValue() const {
    const TIFFField* const tag = TIFFFindField(get(), TIFFTAG_GDAL_NODATA, TIFF_ANY);
    if (tag == nullptr || TIFFFieldDataType(tag) != TIFF_ASCII) {
      return std::nullopt;
    }
    // A libtiff that does not know the tag gives its length too.
    std::uint32_t length = 0;
    const char* text = nullptr;
    const int found = TIFFFieldPassCount(tag) != 0
                          ? TIFFGetField(get(), TIFFTAG_GDAL_NODATA, &length, &text)
                          : TIFFGetField(get(), TIFFTAG_GDAL_NODATA, &text);
    if (found == 0 || text == nullptr) {
      return std::nullopt;
    }
    const std::string number = length > 0 ? std::string(text, length) : text;
    double value = 0;
    return absl::SimpleAtod(number.substr(0, number.find('\0')), &value) ? std::optional(value)
                                                                         : std::nullopt;
  }

  /// Whether any compression could fit so many bytes of pixels in this file. LZW does best, at
  /// about 1,360 to 1.
  bool couldHold(std::size_t pixelBytes) const { return pixelBytes / 2048 <= bytes_.size(); }

  absl::Status damage() const {
    return absl::InvalidArgumentError(
        absl::StrCat("the TIFF is damaged or cut short", cause_.empty() ? "" : ": ", cause_));
  }

 private:
  static TiffFile& of(void* file) { return *static_cast<TiffFile*>(file); }

  static int noteError(TIFF*, void* file, const char*, const char* format, va_list arguments) {
    std::array<char, 200> text{};
    std::vsnprintf(text.data(), text.size(), format, arguments);
    of(file).cause_ = text.data();
    return 1;
  }

  static tmsize_t read(thandle_t handle, void* into, tmsize_t count) {
    TiffFile& file = of(handle);
    const std::size_t copied = file.bytes_.copy(static_cast<char*>(into), count,
                                                std::min<toff_t>(file.offset_, file.bytes_.size()));
    file.offset_ += copied;
    return static_cast<tmsize_t>(copied);
  }

  static toff_t seek(thandle_t handle, toff_t offset, int whence) {
    TiffFile& file = of(handle);
    const toff_t origin = whence == SEEK_END ? file.bytes_.size() : file.offset_;
    return file.offset_ = offset + (whence == SEEK_SET ? 0 : origin);
  }

  std::string_view bytes_;
  toff_t offset_ = 0;
  std::string cause_;
  std::unique_ptr<TIFF, decltype(&TIFFClose)> tiff_{nullptr, TIFFClose};
};

/// A strip is read as a tile that is as wide as the image.
template <typename Sample>
absl::StatusOr<std::vector<Sample>> readSamples(const TiffFile& file, std::uint32_t width,
                                                std::uint32_t height) {
  const bool isTiled = TIFFIsTiled(file.get()) != 0;
  const std::size_t tileWidth = isTiled ? file.field<std::uint32_t>(TIFFTAG_TILEWIDTH) : width;
  const std::size_t tileHeight =
      isTiled ? file.field<std::uint32_t>(TIFFTAG_TILELENGTH)
              : std::min(file.field<std::uint32_t>(TIFFTAG_ROWSPERSTRIP), height);
  if (tileWidth * tileHeight == 0 ||
      std::max(tileWidth, tileHeight) > VoxelForgeCore::kMaxMapSide ||
      !file.couldHold(std::max(tileWidth * tileHeight, std::size_t{width} * height) *
                      sizeof(Sample))) {
    return file.damage();
  }
  std::vector<Sample> tile(tileWidth * tileHeight);
  std::vector<Sample> samples;
  samples.reserve(std::size_t{width} * height);
  std::uint32_t index = 0;
  for (std::size_t top = 0; top < height; top += tileHeight) {
    const std::size_t rows = std::min(tileHeight, height - top);
    for (std::size_t left = 0; left < width; left += tileWidth, ++index) {
      const auto bytes = static_cast<tmsize_t>(tileWidth * rows * sizeof(Sample));
      if ((isTiled ? TIFFReadEncodedTile : TIFFReadEncodedStrip)(file.get(), index, tile.data(),
                                                                 bytes) != bytes) {
        return file.damage();
      }
      samples.resize((top + rows) * width);
      for (std::size_t row = 0; row < rows; ++row) {
        std::copy_n(&tile[row * tileWidth], std::min(tileWidth, width - left),
                    &samples[(top + row) * width + left]);
      }
    }
  }
  return samples;
}

template <typename Sample>
absl::Status checkHasNoHoles(const std::vector<Sample>& samples, std::optional<double> noData) {
  // Elevation data also marks its holes, untagged, with such numbers as -9999, -32768 and -3.4e38.
  constexpr double kLowestHeight = -9998;
  constexpr double kHighestHeight = 1e9;
  for (const double sample : samples) {
    // A no-data value of 0 marks the sea, for which 0 is a good height, so it is no hole.
    const bool isMarked = noData && *noData != 0 && std::abs(sample - *noData) < 1e-4;
    if (isMarked || !(sample >= kLowestHeight && sample <= kHighestHeight)) {
      return absl::InvalidArgumentError(
          absl::StrCat("it holds ", sample, ", which marks missing data: fill its holes first"));
    }
  }
  return absl::OkStatus();
}

/// The numbers that stand for black and for white.
template <typename Sample>
std::pair<double, double> scaleOf(const std::vector<Sample>& samples) {
  if constexpr (std::is_unsigned_v<Sample>) {
    return {0, std::numeric_limits<Sample>::max()};
  } else {
    const auto [lowest, highest] = std::ranges::minmax(samples);
    const bool isShare = std::is_floating_point_v<Sample> && lowest >= 0 && highest <= 1;
    return isShare ? std::pair(0.0, 1.0) : std::pair<double, double>(lowest, highest);
  }
}

template <typename Sample>
absl::StatusOr<HeightImage> readHeights(const TiffFile& file, std::uint32_t width,
                                        std::uint32_t height) {
  const absl::StatusOr<std::vector<Sample>> samples = readSamples<Sample>(file, width, height);
  if (!samples.ok()) {
    return samples.status();
  }
  if (absl::Status status = checkHasNoHoles(*samples, file.noDataValue()); !status.ok()) {
    return status;
  }
  auto [black, white] = scaleOf(*samples);
  if (file.field<std::uint16_t>(TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK) ==
      PHOTOMETRIC_MINISWHITE) {
    std::swap(black, white);
  }
  const double levelsPerUnit = white != black ? UINT16_MAX / (white - black) : 0;
  const bool isUpsideDown = file.field<std::uint16_t>(TIFFTAG_ORIENTATION) == ORIENTATION_BOTLEFT;
  HeightImage image{static_cast<int>(width), static_cast<int>(height),
                    std::vector<std::uint16_t>(samples->size())};
  for (std::size_t y = 0; y < height; ++y) {
    const Sample* const row = &(*samples)[(isUpsideDown ? height - 1 - y : y) * width];
    for (std::size_t x = 0; x < width; ++x) {
      image.pixels[y * width + x] =
          static_cast<std::uint16_t>(std::floor((row[x] - black) * levelsPerUnit + 0.5));
    }
  }
  return image;
}

absl::Status checkIsHeightmap(const TiffFile& file) {
  if (file.field<std::uint16_t>(TIFFTAG_SAMPLESPERPIXEL) != 1 ||
      file.field<std::uint16_t>(TIFFTAG_PHOTOMETRIC) > PHOTOMETRIC_MINISBLACK) {
    return absl::InvalidArgumentError(
        "it has colours or several bands: save it as one grey band, with no alpha");
  }
  if (const auto orientation = file.field<std::uint16_t>(TIFFTAG_ORIENTATION);
      orientation != ORIENTATION_TOPLEFT && orientation != ORIENTATION_BOTLEFT) {
    return absl::InvalidArgumentError("it is stored turned or mirrored: save it upright");
  }
  // Only what every platform's library reads is taken, so that a world loads alike everywhere.
  constexpr std::array<int, 5> kCompressions{COMPRESSION_NONE, COMPRESSION_LZW,
                                             COMPRESSION_PACKBITS, COMPRESSION_DEFLATE,
                                             COMPRESSION_ADOBE_DEFLATE};
  if (std::ranges::count(kCompressions, file.field<std::uint16_t>(TIFFTAG_COMPRESSION)) == 0) {
    return absl::InvalidArgumentError("save it with no compression, or LZW, Deflate or PackBits");
  }
  return absl::OkStatus();
}

}  // namespace

bool isTiff(std::string_view bytes) {
  using namespace std::string_view_literals;
  // The last two are BigTIFF.
  constexpr std::array kStarts{"II*\0"sv, "MM\0*"sv, "II+\0"sv, "MM\0+"sv};
  return std::ranges::count(kStarts, bytes.substr(0, 4)) > 0;
}

absl::StatusOr<HeightImage> decodeTiffHeights(std::string_view bytes) {
  TiffFile file(bytes);  // NOLINT(misc-const-correctness): libtiff moves its offset.
  if (file.get() == nullptr) {
    return file.damage();
  }
  const auto width = file.field<std::uint32_t>(TIFFTAG_IMAGEWIDTH);
  const auto height = file.field<std::uint32_t>(TIFFTAG_IMAGELENGTH);
  absl::Status status = checkImageSize(width, height);
  status.Update(checkIsHeightmap(file));
  if (!status.ok()) {
    return status;
  }
  const auto holds = [&](int format, int bits) {
    return file.field<std::uint16_t>(TIFFTAG_SAMPLEFORMAT) == format &&
           file.field<std::uint16_t>(TIFFTAG_BITSPERSAMPLE) == bits;
  };
  if (holds(SAMPLEFORMAT_UINT, 8)) {
    return readHeights<std::uint8_t>(file, width, height);
  }
  if (holds(SAMPLEFORMAT_UINT, 16)) {
    return readHeights<std::uint16_t>(file, width, height);
  }
  if (holds(SAMPLEFORMAT_INT, 8)) {
    return readHeights<std::int8_t>(file, width, height);
  }
  if (holds(SAMPLEFORMAT_INT, 16)) {
    return readHeights<std::int16_t>(file, width, height);
  }
  if (holds(SAMPLEFORMAT_IEEEFP, 32)) {
    return readHeights<float>(file, width, height);
  }
  return absl::InvalidArgumentError("save it with integers of 8 or 16 bits, or floats of 32");
}

}  // namespace voxelforge::files
