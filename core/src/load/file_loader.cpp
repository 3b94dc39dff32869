#include "load/file_loader.h"

#include <map>
#include <set>
#include <tuple>

#include "VoxelForgeCore/tile.h"
#include "asset/dequantize.h"
#include "asset/stamp_grid.h"
#include "field/op.h"

namespace VoxelForgeCore::detail {
namespace {

/// Calls `visit(op, parameter)` for each parameter that names a file.
template <typename Visit>
void forEachFile(WorldSpec& world, const Visit& visit) {
  for (StratumSpec& stratum : world.strata) {
    forEachOp(stratum.ops, [&](OpSpec& op, int) {
      for (const Parameter& parameter : op.type->parameters) {
        if (parameter.namesFile()) {
          visit(op, parameter);
        }
      }
    });
  }
}

template <typename T>
T orRefuse(std::optional<T> value, const std::string& error) {
  return value ? *std::move(value) : throw InputError("", error);
}

class FileLoader {
 public:
  explicit FileLoader(const WorldSources& sources) : sources_(sources) {}

  void load(Parameter::Kind kind, std::span<const LegendEntry> legend, NamedFile& file) {
    Request request{kind, file.path, file.width, file.height, file.hashes, {}};
    for (const auto& [key, material] : legend) {
      std::get<std::map<int, int>>(request).emplace(key, material);
    }
    const auto [known, isNew] = loaded_.try_emplace(std::move(request), file);
    if (isNew) {
      NamedFile& fresh = known->second;
      keep(sources_.files != nullptr ? readFile(kind, legend, fresh) : readAssets(kind, fresh),
           fresh);
    }
    file = known->second;
  }

  std::vector<Asset> assets() const {
    std::vector<Asset> all;
    for (const auto& [hash, asset] : assets_) {
      all.push_back(asset);
    }
    return all;
  }

 private:
  using Request = std::tuple<Parameter::Kind, std::string, int, int, std::vector<std::uint64_t>,
                             std::map<int, int>>;

  std::vector<Asset> readFile(Parameter::Kind kind, std::span<const LegendEntry> legend,
                              NamedFile& file) const {
    std::string error;
    if (kind == Parameter::Kind::stamp) {
      return {takeStamp(orRefuse(sources_.files->readStamp(file.path, error), error), file)};
    }
    Map map;
    if (kind == Parameter::Kind::heightMap) {
      map = orRefuse(sources_.files->readHeights(file.path, file.width, error), error);
    } else {
      map = labelMaterials(orRefuse(sources_.files->readColors(file.path, error), error), legend);
    }
    checkSize(map.width, map.height);
    if (kind == Parameter::Kind::heightMap) {
      dequantize(map);
    }
    file.width = map.width;
    file.height = map.height;
    file.map = std::make_shared<const Map>(std::move(map));
    return packMap(*file.map);
  }

  std::vector<Asset> readAssets(Parameter::Kind kind, NamedFile& file) const {
    if (file.hashes.empty() || !sources_.findAsset) {
      throw InputError("", "the world came without its files, so this one cannot be read");
    }
    std::vector<Asset> assets;
    for (const std::uint64_t hash : file.hashes) {
      if (!assets.emplace_back(sources_.findAsset(hash))) {
        throw InputError("", "its asset " + formatHash(hash) + " is missing");
      }
    }
    if (kind == Parameter::Kind::stamp) {
      return {takeStamp(assets.front().stamp(), file)};
    }
    checkSize(file.width, file.height);
    file.map = std::make_shared<const Map>(unpackMap(file.width, file.height, assets));
    return assets;
  }

  Asset takeStamp(const Stamp& stamp, NamedFile& file) const {
    if (!stamp) {
      throw InputError("", "its asset is not a stamp");
    }
    checkRoom(stamp.sampleCount());
    file.width = file.height = 0;
    file.grid = std::make_shared<const StampGrid>(StampGrid::unpack(stamp));
    return stamp;
  }

  void checkSize(int width, int height) const {
    if (lesser(width, height) < 2 || greater(width, height) > kMaxMapSide) {
      throw InputError("", "a map has from 2 to " + std::to_string(kMaxMapSide) +
                               " pixels a side, not " + std::to_string(width) + " x " +
                               std::to_string(height));
    }
    checkRoom(std::int64_t{width} * height);
  }

  void checkRoom(std::int64_t samples) const {
    if (sampleCount_ + samples > kMaxWorldSamples) {
      throw InputError("", "with it, the world's maps and stamps have more than the limit of " +
                               std::to_string(kMaxWorldSamples) + " samples");
    }
  }

  void keep(const std::vector<Asset>& assets, NamedFile& file) {
    std::vector<std::uint64_t> hashes;
    for (const Asset& asset : assets) {
      hashes.push_back(asset.hash());
      assets_.emplace(asset.hash(), asset);
    }
    if (!file.hashes.empty() && file.hashes != hashes) {
      throw InputError("",
                       "it is not the file that this world was resolved with: give only its "
                       "path to use it as it is now");
    }
    file.hashes = std::move(hashes);
    sampleCount_ += file.map ? std::ssize(file.map->pixels) : std::ssize(file.grid->densities);
  }

  const WorldSources& sources_;
  std::map<Request, NamedFile> loaded_;
  std::map<std::uint64_t, Asset> assets_;
  std::int64_t sampleCount_ = 0;
};

}  // namespace

void loadFiles(WorldSpec& world, const WorldSources& sources) {
  FileLoader loader(sources);
  forEachFile(world, [&](OpSpec& op, const Parameter& parameter) {
    NamedFile& file = op.value(parameter.name).file;
    const bool hasLegend = parameter.kind == Parameter::Kind::materialMap;
    try {
      loader.load(parameter.kind,
                  hasLegend ? std::span(op.value("materials").legend) : std::span<LegendEntry>(),
                  file);
    } catch (const InputError& refusal) {
      throw InputError(op.path + "." + std::string(parameter.name),
                       quote(file.path) + ": " + refusal.what());
    }
  });
  world.assets = loader.assets();
}

std::vector<std::uint64_t> assetHashesOf(WorldSpec& world) {
  std::set<std::uint64_t> hashes;
  forEachFile(world, [&](OpSpec& op, const Parameter& parameter) {
    const std::vector<std::uint64_t>& named = op.value(parameter.name).file.hashes;
    hashes.insert(named.begin(), named.end());
  });
  return {hashes.begin(), hashes.end()};
}

}  // namespace VoxelForgeCore::detail
