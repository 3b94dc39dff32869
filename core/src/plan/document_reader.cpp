#include <cmath>

#include "VoxelForgeCore/tile.h"
#include "plan/document.h"

namespace VoxelForgeCore {
namespace detail {
namespace {

struct ClaimedHash {
  JsonValue claimed;
  const std::uint64_t* computed;
};

struct ReadState {
  bool isRecipe;
  bool needsHashes;
  std::string versionName;
  std::int32_t version = 0;
  /// Innermost first.
  std::vector<ClaimedHash> hashes;
};

class Reader final : public Fields {
 public:
  /// Reads one object. A wrong key is reported before a missing one, which it usually explains.
  static void read(const JsonValue& json, ReadState& state, const Body& body) {
    Reader reader(json, state);
    body(reader);
    json.allowKeys(reader.keys_);
    for (const std::string_view name : reader.missing_) {
      json.require(name);
    }
  }

  void header(PlanFamily family) override {
    if (const auto value = find("family", true)) {
      value->choice({kFamilyNames[static_cast<std::size_t>(family)]});
    }
    if (const auto value = find("schema_version")) {
      value->integer(kManifestSchemaVersion, kManifestSchemaVersion);
    }
    if (const auto value = find("units_per_voxel")) {
      value->integer(kSubvoxelsPerVoxel, kSubvoxelsPerVoxel);
    }
  }

  void version(const FieldRule& field, std::int32_t& value, bool firstIsImplied) override {
    if (firstIsImplied && !state_.isRecipe && !isPresent(field.name, false)) {
      value = 1;
    } else {
      integer(field, value);
    }
    state_.versionName = field.name;
    state_.version = value;
  }

  void since(std::int32_t version, const Body& body) override {
    neededVersion_ = version;
    body(*this);
    neededVersion_ = 0;
  }

  void hashed(std::uint64_t& hash, const Body& body) override {
    body(*this);
    if (const auto value = find("hash", state_.needsHashes, false)) {
      state_.hashes.push_back({*value, &hash});
    }
  }

  void integer(const FieldRule& field, std::int32_t& value) override {
    if (const auto json = find(field.name, field.required)) {
      value = scaled(*json, field);
    }
  }

  void choice(std::string_view name, const Names& names, std::int32_t& value) override {
    const std::optional<JsonValue> json = json_.find(name);
    if (json && json->isString() && state_.isRecipe) {
      value = static_cast<std::int32_t>(find(name)->choice(names)) + 1;
    } else {
      Fields::choice(name, names, value);
    }
  }

  void flag(std::string_view name, bool& value) override {
    if (const auto json = find(name)) {
      value = json->boolean();
    }
  }

  void seed(std::int64_t& value) override {
    if (const auto json = find("seed", true)) {
      value = static_cast<std::int64_t>(json->bits64());
    }
  }

  void point(std::string_view name, double limitVoxels, Vec3i& valueQ) override {
    if (const auto json = find(name, true)) {
      int axis = 0;
      for (const JsonValue& coordinate : json->elements(3, 3)) {
        valueQ[axis++] = scaled(coordinate, rule::fine(name, -limitVoxels, limitVoxels));
      }
    }
  }

  void object(std::string_view name, const Body& body) override {
    if (const auto json = find(name)) {
      read(*json, state_, body);
    } else if (state_.isRecipe && neededVersion_ <= state_.version) {
      // A missing object is read as an empty one, so that its defaults apply and any required field
      // is reported.
      const std::string prefix = json_.path().empty() ? "" : json_.path() + ".";
      read(JsonValue::parse("{}", 2, prefix + std::string(name)), state_, body);
    }
  }

  bool isPresent(std::string_view name, bool /*present*/) override {
    const std::optional<JsonValue> json = json_.find(name);
    if (json && !json->isNull()) {
      return true;
    }
    keys_.push_back(name);
    return false;
  }

  void list(const List& items) override {
    if (const auto json = find(items.name, items.fewest > 0)) {
      const std::vector<JsonValue> elements = json->elements(items.fewest, items.most);
      items.resize(elements.size());
      for (std::size_t index = 0; index < elements.size(); ++index) {
        read(elements[index], state_, [&](Fields& item) { items.describeItem(item, index); });
      }
    }
  }

  void recipeKey(std::string_view name) override {
    if (state_.isRecipe) {
      keys_.push_back(name);
    }
  }

 private:
  Reader(const JsonValue& json, ReadState& state) : json_(json), state_(state) {}

  std::optional<JsonValue> find(std::string_view name, bool alwaysNeeded = false,
                                bool neededInManifest = true) {
    std::optional<JsonValue> value = json_.find(name);
    if (neededVersion_ > state_.version) {
      if (value) {
        value->fail("needs " + state_.versionName + " " + std::to_string(neededVersion_) +
                    " or later");
      }
      return std::nullopt;
    }
    keys_.push_back(name);
    if (!value && (alwaysNeeded || (neededInManifest && !state_.isRecipe))) {
      missing_.push_back(name);
    }
    return value;
  }

  std::int32_t scaled(const JsonValue& json, const FieldRule& field) const {
    const auto toParts = [&](double units) { return std::llround(units * field.perUnit); };
    return static_cast<std::int32_t>(
        state_.isRecipe && field.perUnit != 1
            ? toParts(json.number(field.lowest, field.highest))
            : json.integer(toParts(field.lowest), toParts(field.highest)));
  }

  const JsonValue& json_;
  ReadState& state_;
  std::int32_t neededVersion_ = 0;
  Names keys_;
  Names missing_;
};

}  // namespace

void Fields::choice(std::string_view name, const Names& names, std::int32_t& value) {
  integer(rule::required(rule::whole(name, 1, static_cast<double>(names.size()))), value);
}

bool isRecipe(const JsonValue& document) { return !document.find("units_per_voxel"); }

void readDocument(const JsonValue& document, const Fields::Body& describe) {
  ReadState state{.isRecipe = isRecipe(document), .needsHashes = false};
  Reader::read(document, state, describe);
  hashDocument(describe);
}

void readManifest(const JsonValue& document, const Fields::Body& describe,
                  const std::function<void()>& checkRelations) {
  if (isRecipe(document)) {
    document.fail(
        "has no \"units_per_voxel\", so it is not a manifest; `voxelforge plan` makes one from a "
        "recipe");
  }
  ReadState state{.isRecipe = false, .needsHashes = true};
  Reader::read(document, state, describe);
  checkRelations();
  hashDocument(describe);
  for (const ClaimedHash& hash : state.hashes) {
    if (hash.claimed.hash() != *hash.computed) {
      hash.claimed.fail("the content gives " + formatHash(*hash.computed) +
                        "; to recompute the hashes, run the manifest through `voxelforge plan`");
    }
  }
}

}  // namespace detail

std::optional<PlanFamily> readPlanFamily(std::string_view json, std::string& error) {
  using namespace detail;
  return reportErrors(error, [&] {
    const JsonValue document = JsonValue::parse(json, kMaxManifestBytes);
    return static_cast<PlanFamily>(document.require("family").choice(kFamilyNames));
  });
}

}  // namespace VoxelForgeCore
