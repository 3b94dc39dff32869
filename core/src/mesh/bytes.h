// Little-endian bytes.
#pragma once

#include <bit>
#include <cstring>
#include <span>
#include <string>
#include <string_view>

#include "json/reader.h"

namespace VoxelForgeCore::detail {

static_assert(std::endian::native == std::endian::little, "values are copied to bytes as they are");

template <typename T>
std::string_view bytesOf(std::span<T> values) {
  return {reinterpret_cast<const char*>(values.data()), values.size_bytes()};
}

template <typename... Values>
void appendBytes(std::string& bytes, const Values&... values) {
  (bytes.append(bytesOf(std::span(&values, 1))), ...);
}

/// Takes values off the front of some bytes. Throws InputError when they run out.
class ByteReader {
 public:
  explicit ByteReader(std::string_view bytes) : rest_(bytes) {}

  std::string_view rest() const { return rest_; }

  std::string_view take(std::size_t count) {
    if (count > rest_.size()) {
      throw InputError("tile payload", "it is cut short");
    }
    const std::string_view taken = rest_.substr(0, count);
    rest_.remove_prefix(count);
    return taken;
  }

  template <typename T>
  T read() {
    T value;
    std::memcpy(&value, take(sizeof(T)).data(), sizeof(T));
    return value;
  }

 private:
  std::string_view rest_;
};

}  // namespace VoxelForgeCore::detail
