#include "server/log/row.h"

#include <xxhash.h>

#include <array>
#include <optional>
#include <string_view>

namespace voxelforge::server {
namespace {

/// The first number of a row's content says what kind of entry it is.
constexpr std::int32_t kBrushesEntry = 1;
constexpr std::int32_t kAddRouteEntry = 2;
constexpr std::int32_t kRemoveRouteEntry = 3;

constexpr std::array kConstraintFields = {
    &core::RouteConstraints::capsuleRadiusQ, &core::RouteConstraints::capsuleHeightQ,
    &core::RouteConstraints::maxGradeQ, &core::RouteConstraints::supportDepthQ,
    &core::RouteConstraints::sweepSpacingQ};

/// Appends a zigzag varint.
void writeNumber(std::string& bytes, std::int32_t value) {
  auto bits = static_cast<std::uint32_t>(value) << 1 ^ static_cast<std::uint32_t>(value >> 31);
  for (; bits >= 0x80; bits >>= 7) {
    bytes.push_back(static_cast<char>(bits | 0x80));
  }
  bytes.push_back(static_cast<char>(bits));
}

void writeVoxels(std::string& bytes, std::initializer_list<double> values) {
  for (const double value : values) {
    writeNumber(bytes, static_cast<std::int32_t>(value * core::kSubvoxelsPerVoxel));
  }
}

void writeText(std::string& bytes, const std::string& text) {
  writeNumber(bytes, static_cast<std::int32_t>(text.size()));
  bytes += text;
}

/// Reads zigzag varints. After the first fault it gives only zeros.
class NumberReader {
 public:
  explicit NumberReader(std::string_view bytes) : bytes_(bytes) {}

  bool atEnd() const { return bytes_.empty(); }
  bool failed() const { return failed_; }

  std::int32_t number() {
    std::uint32_t bits = 0;
    for (int shift = 0; shift < 32 && !bytes_.empty(); shift += 7) {
      const auto byte = static_cast<std::uint8_t>(bytes_.front());
      bytes_.remove_prefix(1);
      bits |= (byte & 0x7fU) << shift;
      if (byte < 0x80) {
        return static_cast<std::int32_t>(bits >> 1 ^ (0 - (bits & 1)));
      }
    }
    return fail();
  }

  double voxels() { return static_cast<double>(number()) / core::kSubvoxelsPerVoxel; }

  std::string text() {
    const auto size = static_cast<std::size_t>(number());
    if (size > bytes_.size()) {
      fail();
      return "";
    }
    std::string result(bytes_.substr(0, size));
    bytes_.remove_prefix(size);
    return result;
  }

  template <typename Enum>
  Enum choice(Enum last) {
    const std::int32_t value = number();
    return static_cast<Enum>(value >= 0 && value <= static_cast<int>(last) ? value : fail());
  }

 private:
  std::int32_t fail() {
    failed_ = true;
    bytes_ = {};
    return 0;
  }

  std::string_view bytes_;
  bool failed_ = false;
};

void writeBrushes(std::string& bytes, const core::EditRequest& request) {
  writeNumber(bytes, kBrushesEntry);
  writeNumber(bytes, static_cast<int>(request.kind));
  for (const core::EditBrush& brush : request.brushes) {
    writeNumber(bytes, static_cast<int>(brush.shape));
    writeNumber(bytes, static_cast<int>(brush.operation));
    writeVoxels(bytes, {brush.a.x, brush.a.y, brush.a.z, brush.b.x, brush.b.y, brush.b.z,
                        brush.radius, double{brush.strength}, double{brush.falloff}});
  }
}

void writeAction(std::string& bytes, const core::AddRoute& action) {
  const core::Route& route = action.route;
  writeNumber(bytes, kAddRouteEntry);
  writeText(bytes, route.id);
  writeVoxels(bytes, {route.corridorRadiusVoxels});
  for (const auto field : kConstraintFields) {
    writeNumber(bytes, route.constraints.*field);
  }
  for (const core::Vec3d& waypoint : route.waypoints) {
    writeVoxels(bytes, {waypoint.x, waypoint.y, waypoint.z});
  }
}

void writeAction(std::string& bytes, const core::RemoveRoute& action) {
  writeNumber(bytes, kRemoveRouteEntry);
  writeText(bytes, action.id);
}

std::string encodeContent(const core::EditRequest& request) {
  std::string bytes;
  if (request.action) {
    std::visit([&](const auto& action) { writeAction(bytes, action); }, *request.action);
  } else {
    writeBrushes(bytes, request);
  }
  return bytes;
}

void readBrushes(NumberReader& reader, core::EditRequest& request) {
  request.kind = reader.choice(core::EditKind::automatic);
  while (!reader.atEnd()) {
    request.brushes.push_back({
        .shape = reader.choice(core::EditBrush::Shape::roundedBox),
        .operation = reader.choice(core::EditBrush::Operation::densityOffset),
        .a = {reader.voxels(), reader.voxels(), reader.voxels()},
        .b = {reader.voxels(), reader.voxels(), reader.voxels()},
        .radius = reader.voxels(),
        .strength = static_cast<float>(reader.voxels()),
        .falloff = static_cast<float>(reader.voxels()),
    });
  }
}

core::Route readRoute(NumberReader& reader) {
  core::Route route{.id = reader.text(), .corridorRadiusVoxels = reader.voxels()};
  for (const auto field : kConstraintFields) {
    route.constraints.*field = reader.number();
  }
  while (!reader.atEnd()) {
    route.waypoints.push_back({reader.voxels(), reader.voxels(), reader.voxels()});
  }
  return route;
}

bool decodeContent(std::string_view bytes, core::EditRequest& request) {
  NumberReader reader(bytes);
  switch (reader.number()) {
    case kBrushesEntry:
      readBrushes(reader, request);
      break;
    case kAddRouteEntry:
      request.action = core::AddRoute{readRoute(reader)};
      break;
    case kRemoveRouteEntry:
      request.action = core::RemoveRoute{reader.text()};
      break;
    default:
      return false;
  }
  return reader.atEnd() && !reader.failed();
}

std::uint32_t checkTexts(const core::EditRequest& request) {
  std::uint32_t check = 0;
  for (const std::string* text : {&request.author, &request.requestId, &request.metadata}) {
    check = XXH32(text->data(), text->size(), check);
  }
  return check;
}

}  // namespace

Row encodeRow(const core::LogEntry& entry) {
  return {.sequence = entry.sequence,
          .timeMicroseconds = entry.timeMicroseconds,
          .chain = entry.chain,
          .author = entry.request.author,
          .requestId = entry.request.requestId,
          .metadata = entry.request.metadata,
          .textCheck = checkTexts(entry.request),
          .content = encodeContent(entry.request)};
}

absl::StatusOr<SharedEntry> decodeRow(Row row, const core::LogCursor& previous) {
  const std::uint64_t sequence = previous.sequence + 1;
  if (row.sequence != sequence) {
    return damagedEntry(sequence, "it is missing");
  }
  core::EditRequest request{.requestId = std::move(row.requestId),
                            .author = std::move(row.author),
                            .metadata = std::move(row.metadata)};
  if (!decodeContent(row.content, request)) {
    return damagedEntry(sequence, "its content is malformed, or from a newer release");
  }
  if (checkTexts(request) != row.textCheck) {
    return damagedEntry(sequence, "its author, request id or metadata has changed");
  }
  core::LogEntry entry = core::nextEntry(previous, std::move(request), row.timeMicroseconds);
  if (entry.chain != row.chain) {
    return damagedEntry(sequence, "it does not match its chain hash");
  }
  return std::make_shared<const core::LogEntry>(std::move(entry));
}

}  // namespace voxelforge::server
