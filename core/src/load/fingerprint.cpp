// A hash of all that decides a world's density and material ids. Parameters at their defaults are
// left out, so that an op can gain one without changing any world's fingerprint.
#include <algorithm>
#include <bit>

#include "field/field.h"
#include "load/world_spec.h"
#include "math/hash.h"

namespace VoxelForgeCore::detail {
namespace {

std::uint64_t bitsOf(double number) { return std::bit_cast<std::uint64_t>(number); }

std::uint64_t hashValue(std::uint64_t hash, const Parameter& parameter,
                        const OpSpec::Value& value) {
  const std::string text =
      parameter.kind == Parameter::Kind::name ? foldName(value.text) : value.text;
  hash = hashWords(hashBytes(text, hash), bitsOf(value.number));
  for (const Row& row : value.rows) {
    hash = hashWords(hash, row.size());
    for (const double number : row) {
      hash = hashWords(hash, bitsOf(number));
    }
  }
  for (const auto& [key, material] : value.legend) {
    hash = hashWords(hash, key, material);
  }
  for (const std::uint64_t asset : value.file.hashes) {
    hash = hashWords(hash, value.file.width, value.file.height, asset);
  }
  return hash;
}

std::uint64_t hashOps(std::uint64_t hash, const std::vector<OpSpec>& ops) {
  hash = hashWords(hash, ops.size());
  for (const OpSpec& op : ops) {
    hash = hashBytes(foldName(op.id), hashBytes(op.type->name, hash));
    for (const Parameter& parameter : op.type->parameters) {
      const OpSpec::Value& value = op.value(parameter.name);
      if (!value.isDefaultOf(parameter)) {
        hash = hashValue(hashBytes(parameter.name, hash), parameter, value);
      }
    }
    hash = hashOps(hash, op.ops);
  }
  return hash;
}

}  // namespace

std::uint64_t fingerprintOf(const WorldSpec& world, const Field& field) {
  std::uint64_t hash =
      hashWords(0, kSchemaVersion, world.seed, bitsOf(world.baseDensity), world.strata.size());
  for (std::size_t index = 0; index < world.strata.size(); ++index) {
    const StratumSpec& stratum = world.strata[index];
    const double water =
        field.stratum(index).context.usesWater ? stratum.waterLevel.value_or(-1) : -1;
    hash = hashWords(hash, stratum.heightChunks, stratum.gapChunks, stratum.openSky, bitsOf(water));
    hash = hashOps(hashOps(hash, stratum.ops), stratum.structure);
  }
  if (world.assembly) {
    hash = hashWords(hash, world.assembly->hash);
  }
  for (const Material& material : world.palette) {
    if (!material.diggable) {
      hash = hashWords(hash, material.id);
    }
  }
  return hash;
}

}  // namespace VoxelForgeCore::detail
