// A manifest's two canonical forms: its JSON text, and the words that are hashed.
#include <utility>

#include "VoxelForgeCore/tile.h"
#include "json/writer.h"
#include "plan/document.h"

namespace VoxelForgeCore::detail {
namespace {

/// What writing and hashing share: they leave out what the document's version lacks.
class VersionedOutput : public Fields {
 public:
  void version(const FieldRule& field, std::int32_t& value, bool firstIsImplied) final {
    version_ = value;
    if (value != 1 || !firstIsImplied) {
      integer(field, value);
    }
  }

  void since(std::int32_t version, const Body& body) final {
    if (version_ >= version) {
      body(*this);
    }
  }

 private:
  std::int32_t version_ = 0;
};

class Writer final : public VersionedOutput {
 public:
  OrderedJson write(const Body& body) {
    OrderedJson outer = std::exchange(object_, OrderedJson::object());
    body(*this);
    return std::exchange(object_, std::move(outer));
  }

  void header(PlanFamily family) override {
    set("family", kFamilyNames[static_cast<std::size_t>(family)]);
    set("schema_version", kManifestSchemaVersion);
    set("units_per_voxel", kSubvoxelsPerVoxel);
  }

  void hashed(std::uint64_t& hash, const Body& body) override {
    body(*this);
    set("hash", formatHash(hash));
  }

  void integer(const FieldRule& field, std::int32_t& value) override { set(field.name, value); }
  void flag(std::string_view name, bool& value) override { set(name, value); }
  /// As a string, which tools that hold numbers as doubles cannot round.
  void seed(std::int64_t& value) override { set("seed", std::to_string(value)); }
  void point(std::string_view name, double /*limitVoxels*/, Vec3i& valueQ) override {
    set(name, {valueQ.x, valueQ.y, valueQ.z});
  }
  void object(std::string_view name, const Body& body) override { set(name, write(body)); }
  bool isPresent(std::string_view /*name*/, bool present) override { return present; }

  void list(const List& items) override {
    OrderedJson elements = OrderedJson::array();
    for (std::size_t index = 0; index < items.size; ++index) {
      elements.push_back(write([&](Fields& item) { items.describeItem(item, index); }));
    }
    set(items.name, std::move(elements));
  }

 private:
  void set(std::string_view name, OrderedJson value) {
    object_[std::string(name)] = std::move(value);
  }

  OrderedJson object_;
};

/// FNV-1a, 64 bits, over little-endian words.
class Hasher final : public VersionedOutput {
 public:
  void header(PlanFamily /*family*/) override {
    add(kManifestSchemaVersion);
    add(kSubvoxelsPerVoxel);
  }

  void hashed(std::uint64_t& hash, const Body& body) override {
    const std::uint64_t outer = std::exchange(state_, kOffsetBasis);
    body(*this);
    hash = std::exchange(state_, outer);
    add(hash);
  }

  void integer(const FieldRule& /*field*/, std::int32_t& value) override { add(value); }
  void flag(std::string_view /*name*/, bool& value) override { add<std::int32_t>(value ? 1 : 0); }
  void seed(std::int64_t& value) override { add(value); }
  void point(std::string_view /*name*/, double /*limitVoxels*/, Vec3i& valueQ) override {
    add(valueQ.x);
    add(valueQ.y);
    add(valueQ.z);
  }
  void object(std::string_view /*name*/, const Body& body) override { body(*this); }

  bool isPresent(std::string_view name, bool present) override {
    flag(name, present);
    return present;
  }

  void list(const List& items) override {
    add(static_cast<std::int32_t>(items.size));
    for (std::size_t index = 0; index < items.size; ++index) {
      items.describeItem(*this, index);
    }
  }

 private:
  static constexpr std::uint64_t kOffsetBasis = 0xcbf29ce484222325;
  static constexpr std::uint64_t kPrime = 0x100000001b3;

  template <typename Word>
  void add(Word word) {
    for (std::size_t byte = 0; byte < sizeof(Word); ++byte) {
      state_ = (state_ ^ ((static_cast<std::uint64_t>(word) >> (8 * byte)) & 0xff)) * kPrime;
    }
  }

  std::uint64_t state_ = kOffsetBasis;
};

/// Indents only what is too long for one line, so that a route takes a line for each point.
std::string layOut(const OrderedJson& value, const std::string& indent) {
  constexpr std::size_t kLongestLine = 72;
  std::string text = value.dump();
  if (text.size() <= kLongestLine || !value.is_structured()) {
    return text;
  }
  const std::string inner = indent + "  ";
  text = value.is_object() ? "{" : "[";
  for (const auto& item : value.items()) {
    text += (text.size() > 1 ? ",\n" : "\n") + inner;
    text += (value.is_object() ? "\"" + item.key() + "\": " : "") + layOut(item.value(), inner);
  }
  return text + "\n" + indent + (value.is_object() ? "}" : "]");
}

}  // namespace

std::string writeDocument(const Fields::Body& describe) {
  return layOut(Writer().write(describe), "");
}

void hashDocument(const Fields::Body& describe) {
  Hasher hasher;
  describe(hasher);
}

}  // namespace VoxelForgeCore::detail
