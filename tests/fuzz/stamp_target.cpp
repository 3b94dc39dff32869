// Random changes seldom survive zstd, so each input is read as it is, and with all that follows its
// header compressed. A stamp that is taken is pasted, and is tried as that of a collapse.
#include <zstd.h>

#include <cmath>

#include "VoxelForgeCore/collapse.h"
#include "VoxelForgeCore/edit_log.h"
#include "load/palette.h"
#include "math/fixed.h"
#include "tests/core/support/worlds.h"
#include "tests/fuzz/target.h"

namespace VoxelForgeCore::testing {
namespace {

constexpr std::size_t kStampHeaderSize = 18;
constexpr Vec3d kStampAnchor{16, 16, -112};

std::string withCompressedPlanes(std::string_view input) {
  const std::string_view planes = input.substr(kStampHeaderSize);
  std::string frame(ZSTD_compressBound(planes.size()), '\0');
  frame.resize(ZSTD_compress(frame.data(), frame.size(), planes.data(), planes.size(), 1));
  return std::string(input.substr(0, kStampHeaderSize)) + frame;
}

std::string withOpenPlanes(const Stamp& stamp) {
  const std::string_view frame = stamp.bytes().substr(kStampHeaderSize);
  std::string planes(3 * stamp.sampleCount(), '\0');
  ZSTD_decompress(planes.data(), planes.size(), frame.data(), frame.size());
  return std::string(stamp.bytes().substr(0, kStampHeaderSize)) + planes;
}

void checkLoosePieces(const Stamp& stamp) {
  const EditBrush brush{
      .operation = EditBrush::Operation::collapse, .a = kStampAnchor, .stamp = stamp};
  for (const LoosePiece& piece : loosePiecesOf(brush, 1, detail::builtInPalette())) {
    require(!piece.indices.empty() && std::ranges::max(piece.indices) < piece.vertices.size(),
            "every index of a piece names a vertex");
    require(piece.massKilograms > 0 && std::isfinite(piece.massKilograms + piece.centre.x),
            "a piece has a mass and a centre");
  }
}

bool takesStamp(std::string bytes) {
  static const ResolvedWorldSnapshot air = airWorld().snapshot();
  std::string error;
  const std::optional<Stamp> stamp = explained(Stamp::fromBytes(std::move(bytes), error), error);
  if (!stamp) {
    return false;
  }
  checkLoosePieces(*stamp);
  World world(air);
  if (!world.addAsset(1, *stamp, error)) {
    require(!error.empty(), "a refusal has a message");
    return false;
  }
  const EditTransaction paste{2, {pasteBrush(*stamp, kStampAnchor)}};
  if (explained(world.applyEditTransaction(paste, {}, error), error)) {
    const Vec3d corner = kStampAnchor + detail::convert<double>(stamp->first());
    for (const float density : world.densitiesAt(pointsIn({corner, corner + Vec3d{3, 3, 3}}))) {
      require(std::abs(density) <= air.configuration().baseDensity, "density saturates");
    }
  }
  return true;
}

bool checkStamp(std::string_view input) {
  return takesStamp(std::string(input)) ||
         (input.size() > kStampHeaderSize && takesStamp(withCompressedPlanes(input)));
}

std::vector<std::string> stampSeeds() {
  World world = airWorld();
  edit(world, {sphere(EditBrush::Operation::addRock, kStampAnchor, 2.5),
               sphere(EditBrush::Operation::addRock, kStampAnchor + Vec3d{4, 0, 0}, 2)});
  std::string error;
  const Stamp prefab = orThrow(
      world.copy({kStampAnchor - Vec3d{3, 3, 3}, kStampAnchor + Vec3d{3, 3, 3}}, error), error);
  const EditRequest dig{
      .brushes = {sphere(EditBrush::Operation::carve, kStampAnchor + Vec3d{2, 0, 0}, 1.5)},
      .terms = {.collapse = true}};
  const EditRequest resolved =
      orThrow(resolveRequest(world, orThrow(normalizeRequest(dig, error), error), error), error);
  const Stamp piece = resolved.brushes.at(1).stamp;
  return {std::string(prefab.bytes()), withOpenPlanes(prefab), withOpenPlanes(piece)};
}

}  // namespace

FuzzTarget stampTarget() { return {"stamp", checkStamp, stampSeeds}; }

}  // namespace VoxelForgeCore::testing
