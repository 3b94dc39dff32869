#include "server/area/segment.h"

#include <algorithm>
#include <string>
#include <utility>

#include "VoxelForgeCore/internal/brush_bytes.h"

namespace voxelforge::server {

namespace core = VoxelForgeCore;

core::Asset encodeSegment(std::span<const core::LoggedBrush> brushes) {
  std::string content;
  core::writeNumber(content, brushes.size());
  std::uint64_t previous = 0;
  for (const auto& [sequence, position, brush] : brushes) {
    const bool isDetailed = core::hasDetails(brush);
    core::writeNumber(content, sequence - std::exchange(previous, sequence));
    core::writeNumber(content, position);
    core::writeNumber(content, 2 * brush.version + (isDetailed ? 1 : 0));
    core::writeBrush(content, brush, isDetailed);
  }
  std::string tooLarge;
  return core::Asset::pack(content, tooLarge).value_or(core::Asset());
}

absl::StatusOr<std::vector<core::LoggedBrush>> decodeSegment(const core::Asset& segment) {
  std::string error;
  const std::optional<std::string> content = segment.unpack(error);
  if (!content) {
    return absl::DataLossError("a segment does not verify: " + error);
  }
  constexpr std::size_t kLeastBrushBytes = 15;
  core::NumberReader reader(*content);
  const auto count = reader.number<std::size_t>();
  std::vector<core::LoggedBrush> brushes;
  brushes.reserve(std::min(count, content->size() / kLeastBrushBytes));
  for (std::uint64_t sequence = 0; brushes.size() < count && !reader.failed();) {
    sequence += reader.number<std::uint64_t>();
    const auto position = reader.number<std::uint32_t>();
    const std::int32_t form = reader.number();
    brushes.push_back(
        {sequence, position,
         core::readBrush(reader, static_cast<std::uint8_t>(form / 2), form % 2 != 0)});
  }
  if (reader.failed() || !reader.atEnd()) {
    return absl::UnimplementedError("a segment has an unknown layout, shape or operation");
  }
  return brushes;
}

}  // namespace voxelforge::server
