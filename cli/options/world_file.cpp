#include "cli/options/world_file.h"

#include "cli/io/input_file.h"
#include "files/world_files.h"

namespace voxelforge::cli {

using VoxelForgeCore::ResolvedWorldSnapshot;

Option seedOption() { return {"--seed", "N", "Use this seed in place of the world file's"}; }

ResolvedWorldSnapshot loadWorld(
    const Arguments& arguments, const std::string& name,
    const std::function<void(const std::filesystem::path&)>& beforeReading) {
  const std::optional<std::int64_t> seed = arguments.bits64("--seed");
  const std::filesystem::path path = arguments.text(name).value();
  const auto readFile = [&](const std::string& named, std::size_t maxBytes) {
    beforeReading(path.parent_path() / named);
    return files::filesUnder(path.parent_path())(named, maxBytes);
  };
  beforeReading(path);
  InputFile file(path);
  absl::StatusOr<ResolvedWorldSnapshot> world =
      files::loadWorld(file.readAll(VoxelForgeCore::kMaxWorldFileBytes), seed, readFile);
  if (!world.ok()) {
    throw Failure(file.name() + ": " + std::string(world.status().message()));
  }
  return *std::move(world);
}

}  // namespace voxelforge::cli
