#include "cli/options/world_file.h"

#include "cli/io/input_file.h"

namespace voxelforge::cli {

using VoxelForgeCore::ResolvedWorldSnapshot;

Option seedOption() { return {"--seed", "N", "Use this seed in place of the world file's"}; }

ResolvedWorldSnapshot loadWorld(const Arguments& arguments, const std::string& name) {
  const std::optional<std::int64_t> seed = arguments.bits64("--seed");
  InputFile file(arguments.text(name).value());
  const std::string json = file.readAll(VoxelForgeCore::kMaxWorldFileBytes);
  std::string error;
  return valueOrFail(ResolvedWorldSnapshot::FromJson(json, seed, error), file.name(), error);
}

}  // namespace voxelforge::cli
