// The entry that adds an asset.
#include "VoxelForgeCore/tile.h"
#include "edit/action.h"
#include "json/base64.h"

namespace VoxelForgeCore::detail {
namespace {

/// A Stamp or an Asset.
template <typename Blob>
Blob readBase64(const JsonValue& json) {
  std::optional<std::string> bytes = fromBase64(json.string(kMaxLogLineBytes));
  std::string error = "expected a stamp in base64";
  const std::optional<Blob> blob = bytes ? Blob::fromBytes(*std::move(bytes), error) : std::nullopt;
  if (!blob) {
    json.fail(error);
  }
  return *blob;
}

}  // namespace

Stamp readStamp(const JsonValue& json) { return readBase64<Stamp>(json); }

Action readAssetAction(const JsonValue& json) {
  if (!json.isObject()) {
    return AddAsset{readBase64<Asset>(json)};
  }
  json.allowKeys({"withheld"});
  return AddAsset{Asset::withheld(json.require("withheld").hash())};
}

void normalize(AddAsset& action) {
  if (!action.asset) {
    throw InputError("asset", "expected a stamp");
  }
}

std::uint64_t digestOf(std::uint64_t sequence, const AddAsset& action) {
  return hashAction(ActionSeed::addAsset, sequence, action.asset.hash());
}

std::string memberOf(const AddAsset& action) {
  if (action.asset.bytes().empty()) {
    return R"("asset":{"withheld":")" + formatHash(action.asset.hash()) + "\"}";
  }
  return R"("asset":")" + toBase64(action.asset.bytes()) + "\"";
}

}  // namespace VoxelForgeCore::detail
