// Reads a PNG row by row, so that no second copy of a large image is ever held.
#include <absl/strings/str_cat.h>
#include <png.h>

#include <csetjmp>
#include <cstring>
#include <new>

#include "files/images.h"

namespace voxelforge::files {
namespace {

class PngReader {
 public:
  explicit PngReader(std::string_view bytes)
      : unread_(bytes),
        png_(png_create_read_struct(PNG_LIBPNG_VER_STRING, this, fail, ignoreWarning)),
        info_(png_create_info_struct(png_)) {
    if (info_ == nullptr) {
      throw std::bad_alloc();
    }
    png_set_read_fn(png_, this, readBytes);
    // The size is checked later, with a message that gives it.
    png_set_user_limits(png_, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
  }
  PngReader(const PngReader&) = delete;
  PngReader& operator=(const PngReader&) = delete;
  ~PngReader() { png_destroy_read_struct(&png_, &info_, nullptr); }

  /// `transform(png)` says what form the rows take, and `convert(bytes, channelCount, pixel)`
  /// takes one pixel in that form and gives null, or else why it cannot.
  template <typename Pixel, typename Transform, typename Convert>
  absl::StatusOr<VoxelForgeCore::Image<Pixel>> read(Transform transform, Convert convert) {
    if (!attempt([&] { png_read_info(png_, info_); })) {
      return damage();
    }
    const png_uint_32 width = png_get_image_width(png_, info_);
    const png_uint_32 height = png_get_image_height(png_, info_);
    if (absl::Status status = checkImageSize(width, height); !status.ok()) {
      return status;
    }
    if (!attempt([&] {
          checkLength(height);
          transform(png_);
          png_read_update_info(png_, info_);
        })) {
      return damage();
    }
    VoxelForgeCore::Image<Pixel> image{static_cast<int>(width), static_cast<int>(height),
                                       std::vector<Pixel>(std::size_t{width} * height)};
    std::vector<png_byte> row(png_get_rowbytes(png_, info_));
    const std::size_t pixelBytes = row.size() / width;
    const int channelCount = png_get_channels(png_, info_);
    for (const Pass& pass : passes()) {
      for (std::size_t y = pass.firstRow; y < height && pass.firstColumn < width;
           y += pass.rowStep) {
        if (!attempt([&] { png_read_row(png_, row.data(), nullptr); })) {
          return damage();
        }
        const png_byte* bytes = row.data();
        for (std::size_t x = pass.firstColumn; x < width;
             x += pass.columnStep, bytes += pixelBytes) {
          if (const char* fault = convert(bytes, channelCount, image.pixels[y * width + x])) {
            return absl::InvalidArgumentError(absl::StrCat("its pixel ", x, ",", y, " ", fault));
          }
        }
      }
    }
    if (!attempt([&] { png_read_end(png_, nullptr); })) {
      return damage();
    }
    return image;
  }

 private:
  /// The pixels that one pass of the file holds.
  struct Pass {
    unsigned firstRow;
    unsigned firstColumn;
    unsigned rowStep;
    unsigned columnStep;
  };

  static void fail(png_structp png, png_const_charp cause) {
    static_cast<PngReader*>(png_get_error_ptr(png))->cause_ = cause;
    png_longjmp(png, 1);
  }
  static void ignoreWarning(png_structp, png_const_charp) {}

  static void readBytes(png_structp png, png_bytep into, std::size_t count) {
    std::string_view& unread = static_cast<PngReader*>(png_get_io_ptr(png))->unread_;
    if (count > unread.size()) {
      png_error(png, "it is cut short");
    }
    std::memcpy(into, unread.data(), count);
    unread.remove_prefix(count);
  }

  /// libpng reports an error by a jump to here, so `calls` may own nothing with a destructor.
  template <typename Calls>
  bool attempt(const Calls& calls) {
    if (setjmp(png_jmpbuf(png_)) != 0) {  // NOLINT(cert-err52-cpp)
      return false;
    }
    calls();
    return true;
  }

  absl::Status damage() const {
    return absl::InvalidArgumentError(absl::StrCat("the PNG is damaged: ", cause_));
  }

  /// Refuses a file far too short for the image's size, before memory is taken for its pixels.
  void checkLength(std::size_t height) {
    constexpr std::size_t kBestDeflateRatio = 1032;
    if (png_get_rowbytes(png_, info_) * height / kBestDeflateRatio > unread_.size()) {
      png_error(png_, "it is cut short");
    }
  }

  std::vector<Pass> passes() const {
    if (png_get_interlace_type(png_, info_) == PNG_INTERLACE_NONE) {
      return {{0, 0, 1, 1}};
    }
    std::vector<Pass> all;
    for (unsigned pass = 0; pass < PNG_INTERLACE_ADAM7_PASSES; ++pass) {
      all.push_back({PNG_PASS_START_ROW(pass), PNG_PASS_START_COL(pass),
                     1U << PNG_PASS_ROW_SHIFT(pass), 1U << PNG_PASS_COL_SHIFT(pass)});
    }
    return all;
  }

  std::string_view unread_;
  std::string cause_;
  png_structp png_;
  png_infop info_;
};

}  // namespace

bool isPng(std::string_view bytes) { return bytes.starts_with("\x89PNG"); }

absl::StatusOr<HeightImage> decodePngHeights(std::string_view bytes) {
  const auto takeGrey = [](const png_byte* pixel, int channelCount,
                           std::uint16_t& grey) -> const char* {
    const auto channel = [pixel](std::ptrdiff_t index) {
      return static_cast<std::uint16_t>(pixel[2 * index] << 8 | pixel[2 * index + 1]);
    };
    grey = channel(0);
    if (channelCount >= 3 && (channel(1) != grey || channel(2) != grey)) {
      return "is coloured, and a heightmap must be grey";
    }
    const bool isOpaque = channelCount % 2 != 0 || channel(channelCount - 1) == UINT16_MAX;
    return isOpaque ? nullptr : "is transparent, and so has no height: flatten the image";
  };
  // This also expands a palette, and turns a transparent colour into an alpha channel.
  return PngReader(bytes).read<std::uint16_t>(png_set_expand_16, takeGrey);
}

absl::StatusOr<ColorImage> decodePngColors(std::string_view bytes) {
  using Rgba = std::array<std::uint8_t, 4>;
  const auto toRgba = [](png_structp png) {
    png_set_expand(png);
    png_set_scale_16(png);
    png_set_gray_to_rgb(png);
    png_set_add_alpha(png, UINT8_MAX, PNG_FILLER_AFTER);
  };
  return PngReader(bytes).read<Rgba>(toRgba,
                                     [](const png_byte* pixel, int, Rgba& color) -> const char* {
                                       std::memcpy(color.data(), pixel, color.size());
                                       return nullptr;
                                     });
}

}  // namespace voxelforge::files
