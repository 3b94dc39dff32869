// Reads a world file into a WorldSpec.
#include <algorithm>
#include <array>
#include <iterator>

#include "VoxelForgeCore/internal/reference.h"
#include "VoxelForgeCore/snapshot.h"
#include "load/agents.h"
#include "load/op_reader.h"
#include "load/op_values.h"
#include "load/palette.h"
#include "load/presets.h"
#include "load/world_spec.h"
#include "ops/registry.h"
#include "plan/assembly_manifest.h"
#include "scatter/layer_spec.h"
#include "water/water.h"

namespace VoxelForgeCore::detail {
namespace {

void readInteger(const JsonValue& object, std::string_view key, int lowest, int highest,
                 int& result) {
  if (const auto value = object.find(key)) {
    result = static_cast<int>(value->integer(lowest, highest));
  }
}

void readLabel(const JsonValue& object, std::string_view key, std::string& result) {
  if (const auto value = object.find(key)) {
    result = value->string(kMaxLabelBytes);
  }
}

StreamingSettings readStreaming(const JsonValue& object) {
  object.allowKeys({"lod_count", "radius", "full_resolution_lod_count", "refined_tiles"});
  StreamingSettings streaming;
  readInteger(object, "lod_count", 1, kMaxLod + 1, streaming.lodCount);
  readInteger(object, "radius", kMinViewRadius, kMaxViewRadius, streaming.radius);
  readInteger(object, "full_resolution_lod_count", 0, kMaxLod + 1,
              streaming.fullResolutionLodCount);
  readInteger(object, "refined_tiles", 0, kMaxRefinedTiles, streaming.refinedTiles);
  return streaming;
}

DetailNames readDetail(const JsonValue& object) {
  object.allowKeys({"variant", "tunnel_profile", "detail_profile"});
  DetailNames names;
  readLabel(object, "variant", names.variant);
  readLabel(object, "tunnel_profile", names.tunnelProfile);
  readLabel(object, "detail_profile", names.detailProfile);
  return names;
}

void applyPreset(const JsonValue& archetype, StratumSpec& stratum) {
  Names names;
  for (const Preset& preset : presets()) {
    names.push_back(preset.name);
  }
  const Preset& preset = presets()[archetype.choice(names)];
  stratum.archetype = preset.name;
  stratum.ops =
      readOps(JsonValue::parse(preset.ops, kMaxWorldFileBytes, archetype.path()), builtInPalette());
  if (preset.waterLevel >= 0) {
    stratum.waterLevel = preset.waterLevel;
  }
}

Palette paletteOfFile(const JsonValue& file) {
  const auto materials = file.find("materials");
  return materials ? readPalette(*materials) : builtInPalette();
}

void readWater(const JsonValue& object, const Palette& palette, StratumSpec& stratum) {
  if (const auto water = object.find("water_level")) {
    stratum.waterLevel = water->isNull() ? std::nullopt : std::optional(readLevel(*water));
  }
  if (const auto seepage = object.find("seepage")) {
    stratum.seepage = seepage->number(0, kMaxSeepageVoxels);
  }
  if (const auto lakes = object.find("lakes")) {
    for (const JsonValue& lake : lakes->elements(0, kMaxLakes)) {
      stratum.lakes.push_back(readByTable(lake, lakeType(), palette));
    }
  }
}

std::vector<SpawnSpec> readSpawns(const JsonValue& list) {
  std::vector<SpawnSpec> spawns;
  for (const JsonValue& object : list.elements(0, kMaxSpawnPoints)) {
    object.allowKeys({"name", "at", "yaw"});
    const JsonValue name = object.require("name");
    SpawnSpec spawn{name.string(kMaxLabelBytes), object.path(),
                    readRow(object.require("at"), {2, 3})};
    const auto isNamesake = [&](const SpawnSpec& other) {
      return sameName(other.name, spawn.name);
    };
    if (spawn.name.empty() || std::ranges::any_of(spawns, isNamesake)) {
      name.fail("each spawn point needs a name of its own");
    }
    if (const auto yaw = object.find("yaw")) {
      spawn.yaw = yaw->number(-360, 360);
    }
    spawns.push_back(std::move(spawn));
  }
  return spawns;
}

/// Reads a list of objects of one table, each of which has a `name`.
std::vector<OpSpec> readNamed(const JsonValue& list, const OpType& type, std::size_t most,
                              const Palette& palette) {
  std::vector<OpSpec> specs;
  for (const JsonValue& object : list.elements(0, most)) {
    OpSpec spec = readByTable(object, type, palette);
    const std::string& name = spec.value("name").text;
    const auto isNamesake = [&](const OpSpec& other) {
      return sameName(other.value("name").text, name);
    };
    if (name.empty() || std::ranges::any_of(specs, isNamesake)) {
      object.require("name").fail("each " + std::string(type.name) + " needs a name of its own");
    }
    specs.push_back(std::move(spec));
  }
  return specs;
}

StratumSpec readStratum(const JsonValue& object, bool isFirst, const Palette& palette) {
  object.allowKeys({"name", "archetype", "ops", "params", "height_chunks", "gap_chunks", "open_sky",
                    "water_level", "seepage", "lakes", "based_on"});
  StratumSpec stratum{.path = object.path()};
  readLabel(object, "based_on", stratum.archetype);
  if (const auto archetype = object.find("archetype")) {
    applyPreset(*archetype, stratum);
  } else if (!object.find("ops")) {
    object.fail("a stratum needs an \"archetype\", a list of \"ops\", or both");
  }
  stratum.name = stratum.archetype;
  readLabel(object, "name", stratum.name);
  readInteger(object, "height_chunks", 1, kMaxHeightChunks, stratum.heightChunks);
  readInteger(object, "gap_chunks", 0, kMaxHeightChunks, stratum.gapChunks);
  if (const auto openSky = object.find("open_sky")) {
    stratum.openSky = openSky->boolean();
    if (stratum.openSky && !isFirst) {
      openSky->fail("only the first stratum can be open to the sky");
    }
  }
  readWater(object, palette, stratum);

  std::vector<OpSpec> added;
  if (const auto ops = object.find("ops")) {
    added = readOps(*ops, palette);
  }
  for (const OpType* type : {&spineOp(), &sealOp(), &passagesOp()}) {
    stratum.structure.emplace_back(*type, object.path());
  }
  if (const auto params = object.find("params")) {
    overrideOps(*params, std::array{&stratum.structure, &stratum.ops, &added}, palette);
  }
  std::ranges::move(added, std::back_inserter(stratum.ops));
  finishOps(stratum.ops);
  return stratum;
}

}  // namespace

WorldSpec readWorld(const JsonValue& file) {
  // The version is checked first, since errors about a newer file's other keys would mislead.
  if (const auto version = file.find("schema_version")) {
    version->integer(kSchemaVersion, kSchemaVersion);
  }
  file.allowKeys({"schema_version", "name", "seed", "base_density", "streaming", "detail",
                  "materials", "strata", "spawns", "agents", "scatter", "world_assembly",
                  "$schema"});
  file.require("schema_version");

  WorldSpec world;
  readLabel(file, "name", world.name);
  world.seed = static_cast<std::int64_t>(file.require("seed").bits64());
  if (const auto density = file.find("base_density")) {
    world.baseDensity = density->number(kMinBaseDensity, kMaxBaseDensity);
  }
  if (const auto streaming = file.find("streaming")) {
    world.streaming = readStreaming(*streaming);
  }
  if (const auto names = file.find("detail")) {
    world.detail = readDetail(*names);
  }
  world.palette = paletteOfFile(file);
  if (const auto assembly = file.find("world_assembly")) {
    world.assembly = std::make_shared<const WorldAssemblyManifest>(readAssembly(*assembly));
  }
  for (const JsonValue& stratum : file.require("strata").elements(1, kMaxStrata)) {
    world.strata.push_back(readStratum(stratum, world.strata.empty(), world.palette));
    world.strata.back().assembly = world.assembly;
  }
  if (const auto spawns = file.find("spawns")) {
    world.spawns = readSpawns(*spawns);
  }
  if (const auto agents = file.find("agents")) {
    world.agents = readNamed(*agents, agentType(), kMaxAgents, world.palette);
  }
  if (const auto scatter = file.find("scatter")) {
    world.scatter = readNamed(*scatter, layerType(), kMaxScatterLayers, world.palette);
  }
  return world;
}

}  // namespace VoxelForgeCore::detail

std::optional<VoxelForgeCore::Palette> VoxelForgeCore::readWorldPalette(std::string_view json,
                                                                        std::string& error) {
  return detail::reportErrors(error, [&] {
    return detail::paletteOfFile(detail::JsonValue::parse(json, kMaxWorldFileBytes));
  });
}
