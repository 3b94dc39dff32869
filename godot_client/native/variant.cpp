#include "variant.h"

#include <cstring>

namespace voxelforge::godot {

Variant::Variant() { engine().newNil(get()); }

Variant::Variant(bool value) : Variant(GDEXTENSION_VARIANT_TYPE_BOOL, value) {}

Variant::Variant(double value) : Variant(GDEXTENSION_VARIANT_TYPE_FLOAT, value) {}

Variant::Variant(Vector4i value) : Variant(GDEXTENSION_VARIANT_TYPE_VECTOR4I, value) {}

Variant::Variant(const char* utf8) {
  engine().wrapper(GDEXTENSION_VARIANT_TYPE_STRING)(get(), String(utf8).get());
}

Variant::Variant(GDExtensionVariantType emptyType) {
  GDExtensionCallError error;
  engine().construct(emptyType, get(), nullptr, 0, &error);
}

Variant::Variant(const Variant& other) { engine().newCopy(get(), other.get()); }

Variant::~Variant() { engine().destroy(get()); }

Variant Variant::copyOf(GDExtensionConstVariantPtr value) {
  Variant copy(Uninitialized{});
  engine().newCopy(copy.get(), value);
  return copy;
}

void Variant::copyTo(GDExtensionVariantPtr target) const {
  engine().destroy(target);
  engine().newCopy(target, get());
}

Variant Variant::dictionary(std::initializer_list<Field> fields) {
  Variant result(GDEXTENSION_VARIANT_TYPE_DICTIONARY);
  for (const auto& [name, value] : fields) {
    result.set(name, value);
  }
  return result;
}

Variant Variant::array(std::span<const Variant> items) {
  Variant result(GDEXTENSION_VARIANT_TYPE_ARRAY);
  result.resize(items.size());
  for (std::size_t index = 0; index < items.size(); ++index) {
    result.set(index, items[index]);
  }
  return result;
}

template <typename Item>
Variant Variant::pack(GDExtensionVariantType type, std::span<const Item> items, auto itemAt) {
  Variant result(type);
  if (!items.empty()) {
    result.resize(items.size());
    std::memcpy(itemAt(result.content(), 0), items.data(), items.size_bytes());
  }
  return result;
}

Variant Variant::packed(std::span<const std::uint8_t> items) {
  return pack(GDEXTENSION_VARIANT_TYPE_PACKED_BYTE_ARRAY, items, engine().byteAt);
}

Variant Variant::packed(std::span<const std::int32_t> items) {
  return pack(GDEXTENSION_VARIANT_TYPE_PACKED_INT32_ARRAY, items, engine().int32At);
}

Variant Variant::packed(std::span<const float> items) {
  return pack(GDEXTENSION_VARIANT_TYPE_PACKED_FLOAT32_ARRAY, items, engine().float32At);
}

Variant Variant::packed(std::span<const double> items) {
  return pack(GDEXTENSION_VARIANT_TYPE_PACKED_FLOAT64_ARRAY, items, engine().float64At);
}

Variant Variant::packed(std::span<const Vector2> items) {
  return pack(GDEXTENSION_VARIANT_TYPE_PACKED_VECTOR2_ARRAY, items, engine().vector2At);
}

Variant Variant::packed(std::span<const Vector3> items) {
  return pack(GDEXTENSION_VARIANT_TYPE_PACKED_VECTOR3_ARRAY, items, engine().vector3At);
}

Variant Variant::packed(std::span<const Color> items) {
  return pack(GDEXTENSION_VARIANT_TYPE_PACKED_COLOR_ARRAY, items, engine().colorAt);
}

Variant Variant::operator[](const Variant& key) const {
  Variant value(Uninitialized{});
  GDExtensionBool isValid = 0;
  engine().get(get(), key.get(), value.get(), &isValid);
  return isValid ? value : Variant();
}

Variant Variant::operator()(const Variant& first, const Variant& second) const {
  const GDExtensionConstVariantPtr arguments[] = {first.get(), second.get()};
  Variant result(Uninitialized{});
  GDExtensionCallError error;
  engine().call(get(), StringName("call").get(), arguments, 2, result.get(), &error);
  return result;
}

std::size_t Variant::size() const {
  Variant count(Uninitialized{});
  GDExtensionCallError error;
  engine().call(get(), StringName("size").get(), nullptr, 0, count.get(), &error);
  return static_cast<std::size_t>(count.toInteger());
}

bool Variant::isNil() const { return engine().typeOf(get()) == GDEXTENSION_VARIANT_TYPE_NIL; }

std::int64_t Variant::toInteger() const {
  std::int64_t value = 0;
  engine().unwrapper(GDEXTENSION_VARIANT_TYPE_INT)(&value, get());
  return value;
}

double Variant::toReal() const {
  double value = 0;
  engine().unwrapper(GDEXTENSION_VARIANT_TYPE_FLOAT)(&value, get());
  return value;
}

std::string Variant::toText() const {
  if (engine().typeOf(get()) != GDEXTENSION_VARIANT_TYPE_STRING) {
    return {};
  }
  const GDExtensionInt length = engine().stringToUtf8(content(), nullptr, 0);
  std::string text(static_cast<std::size_t>(length), '\0');
  engine().stringToUtf8(content(), text.data(), length);
  return text;
}

std::vector<double> Variant::toReals() const {
  if (engine().typeOf(get()) != GDEXTENSION_VARIANT_TYPE_PACKED_FLOAT64_ARRAY || size() == 0) {
    return {};
  }
  const double* first = engine().float64At(content(), 0);
  return {first, first + size()};
}

std::vector<std::uint8_t> Variant::toBytes() const {
  if (engine().typeOf(get()) != GDEXTENSION_VARIANT_TYPE_PACKED_BYTE_ARRAY || size() == 0) {
    return {};
  }
  const std::uint8_t* first = engine().byteAt(content(), 0);
  return {first, first + size()};
}

void* Variant::content() const { return engine().contentGetter(engine().typeOf(get()))(get()); }

void Variant::set(const Variant& key, const Variant& value) {
  GDExtensionBool isValid = 0;
  engine().set(get(), key.get(), value.get(), &isValid);
}

void Variant::resize(std::size_t count) {
  const Variant argument(count);
  const GDExtensionConstVariantPtr arguments[] = {argument.get()};
  Variant ignored(Uninitialized{});
  GDExtensionCallError error;
  engine().call(get(), StringName("resize").get(), arguments, 1, ignored.get(), &error);
}

}  // namespace voxelforge::godot
