// Godot's dynamic value, which is all that passes between GDScript and this extension.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "engine.h"

namespace voxelforge::godot {

// As laid out in an engine of single precision, the only kind that voxelforge.gdextension admits.
struct Vector2 {
  float x;
  float y;
};
struct Vector3 {
  float x;
  float y;
  float z;
};
struct Color {
  float red;
  float green;
  float blue;
  float alpha;
};
struct Vector4i {
  std::int32_t x;
  std::int32_t y;
  std::int32_t z;
  std::int32_t w;
};

/// Reading a type or a key that the value does not hold gives nil, zero or an empty result, which
/// matches the C API's defaults.
class Variant {
 public:
  using Field = std::pair<const char*, Variant>;

  // NOLINTBEGIN(google-explicit-constructor)
  Variant();
  Variant(bool value);
  Variant(std::integral auto value)
      : Variant(GDEXTENSION_VARIANT_TYPE_INT, static_cast<std::int64_t>(value)) {}
  Variant(double value);
  Variant(const char* utf8);
  Variant(Vector4i value);
  // NOLINTEND(google-explicit-constructor)
  Variant(const Variant& other);
  Variant& operator=(const Variant& other) = delete;
  ~Variant();

  static Variant copyOf(GDExtensionConstVariantPtr value);
  static Variant dictionary(std::initializer_list<Field> fields);
  static Variant array(std::span<const Variant> items);
  static Variant packed(std::span<const std::uint8_t> items);
  static Variant packed(std::span<const std::int32_t> items);
  static Variant packed(std::span<const float> items);
  static Variant packed(std::span<const double> items);
  static Variant packed(std::span<const Vector2> items);
  static Variant packed(std::span<const Vector3> items);
  static Variant packed(std::span<const Color> items);

  /// An array of what `convert` makes of each item of a C list.
  template <typename Item>
  static Variant array(const Item* items, std::size_t count, auto convert) {
    std::vector<Variant> converted;
    converted.reserve(count);
    for (const Item& item : std::span(items, count)) {
      converted.emplace_back(convert(item));
    }
    return array(converted);
  }

  /// A dictionary's value or an array's item.
  Variant operator[](const Variant& key) const;
  std::size_t size() const;
  bool isNil() const;
  std::int64_t toInteger() const;
  double toReal() const;
  std::string toText() const;
  /// The content of a PackedFloat64Array.
  std::vector<double> toReals() const;
  /// The content of a PackedByteArray.
  std::vector<std::uint8_t> toBytes() const;

  /// Calls a Callable, on any thread.
  Variant operator()(const Variant& first, const Variant& second) const;

  /// Replaces a variant that the engine owns.
  void copyTo(GDExtensionVariantPtr target) const;

 private:
  struct Uninitialized {};

  explicit Variant(Uninitialized /*tag*/) {}
  explicit Variant(GDExtensionVariantType emptyType);
  template <typename Content>
  Variant(GDExtensionVariantType type, Content content) {
    engine().wrapper(type)(get(), &content);
  }

  template <typename Item>
  static Variant pack(GDExtensionVariantType type, std::span<const Item> items, auto itemAt);
  GDExtensionVariantPtr get() const { return storage_; }
  void* content() const;
  void set(const Variant& key, const Variant& value);
  void resize(std::size_t count);

  alignas(8) mutable std::byte storage_[24];
};

}  // namespace voxelforge::godot
