// Conversions for edits and the log.
#include <absl/strings/str_cat.h>

#include <algorithm>
#include <array>
#include <limits>
#include <type_traits>

#include "refusals.h"
#include "voxelforge/proto/convert.h"

namespace voxelforge::proto {

namespace core = VoxelForgeCore;

namespace {

using Shape = core::EditBrush::Shape;
using Operation = core::EditBrush::Operation;

/// Each value of a core enum beside its value on the wire.
template <typename Core, typename Wire, std::size_t count>
using EnumTable = std::array<std::pair<Core, Wire>, count>;

constexpr EnumTable<Shape, v1::BrushShape, 3> kShapes = {{
    {Shape::sphere, v1::BRUSH_SHAPE_SPHERE},
    {Shape::capsule, v1::BRUSH_SHAPE_CAPSULE},
    {Shape::roundedBox, v1::BRUSH_SHAPE_ROUNDED_BOX},
}};
constexpr EnumTable<Operation, v1::BrushOperation, 4> kOperations = {{
    {Operation::carve, v1::BRUSH_OPERATION_CARVE},
    {Operation::addRock, v1::BRUSH_OPERATION_ADD_ROCK},
    {Operation::densityOffset, v1::BRUSH_OPERATION_DENSITY_OFFSET},
    {Operation::paint, v1::BRUSH_OPERATION_PAINT},
}};
constexpr EnumTable<core::EditKind, v1::EditKind, 3> kKinds = {{
    {core::EditKind::player, v1::EDIT_KIND_PLAYER},
    {core::EditKind::player, v1::EDIT_KIND_UNSPECIFIED},
    {core::EditKind::automatic, v1::EDIT_KIND_AUTOMATIC},
}};

/// A value that is not in the table is sent as unspecified.
template <typename Core, typename Wire, std::size_t count>
Wire toWire(const EnumTable<Core, Wire, count>& table, Core value) {
  const auto row = std::ranges::find(table, value, &std::pair<Core, Wire>::first);
  return row == table.end() ? Wire{} : row->second;
}

template <typename Core, typename Wire, std::size_t count>
absl::Status fromWire(const EnumTable<Core, Wire, count>& table, Wire value, const char* field,
                      Core& result) {
  const auto row = std::ranges::find(table, value, &std::pair<Core, Wire>::second);
  if (row != table.end()) {
    result = row->first;
    return absl::OkStatus();
  }
  if (value == Wire{}) {
    return absl::InvalidArgumentError(absl::StrCat(field, ": is required"));
  }
  return absl::UnimplementedError(absl::StrCat(field, ": unknown value ", value));
}

/// A value too large for a float stays too large for a brush.
float narrow(double value) {
  constexpr double kLargest = std::numeric_limits<float>::max();
  return static_cast<float>(std::clamp(value, -kLargest, kLargest));
}

/// The version of a brush that states none. Neither is ever written, so that requests and old
/// entries look to an older program as they always did.
template <typename Message>
constexpr std::uint8_t kImpliedVersion =
    std::is_same_v<Message, v1::LogEntry> ? 1 : core::kBrushVersion;

absl::Status readBrush(const v1::Brush& message, std::uint8_t impliedVersion,
                       core::EditBrush& brush) {
  if (message.version() > core::kBrushVersion) {
    return absl::UnimplementedError(absl::StrCat("version: unknown value ", message.version()));
  }
  brush.version =
      message.version() == 0 ? impliedVersion : static_cast<std::uint8_t>(message.version());
  brush.a = fromProto(message.a());
  brush.b = fromProto(message.b());
  brush.radius = message.radius();
  brush.strength = narrow(message.strength());
  brush.falloff = narrow(message.falloff());
  brush.material = static_cast<std::uint8_t>(message.material());
  absl::Status status = fromWire(kShapes, message.shape(), "shape", brush.shape);
  if (brush.material != message.material()) {
    status.Update(absl::InvalidArgumentError("material: expected an id from 0 to 255"));
  }
  status.Update(fromWire(kOperations, message.operation(), "operation", brush.operation));
  status.Update(refuseUnknownFields(message));
  return status;
}

/// Reads the change of a route, a claim or a ban.
template <typename Add, typename Remove, typename Change>
absl::Status readChange(const char* field, const Change& change, core::EditRequest& request) {
  absl::Status status = prefixed(refuseUnknownFields(change), field, ".");
  status.Update(prefixed(refuseUnknownFields(change.add()), field, ".add."));
  if (change.has_add()) {
    request.action = Add{fromProto(change.add())};
  } else if (change.has_remove()) {
    request.action = Remove{change.remove()};
  } else {
    status.Update(
        absl::InvalidArgumentError(absl::StrCat(field, ": one of add and remove is required")));
  }
  return status;
}

absl::Status readContent(const v1::RouteChange& change, core::EditRequest& request) {
  absl::Status status = readChange<core::AddRoute, core::RemoveRoute>("route", change, request);
  status.Update(
      prefixed(refuseUnknownFields(change.add().constraints()), "route.add.constraints."));
  return status;
}

absl::Status readContent(const v1::Rollback& rollback, core::EditRequest& request) {
  absl::StatusOr<core::SequenceSet> entries = fromProto(rollback.entries());
  if (!entries.ok()) {
    return prefixed(entries.status(), "rollback.entries: ");
  }
  request.action = core::Rollback{*std::move(entries), rollback.reason()};
  return prefixed(refuseUnknownFields(rollback), "rollback.");
}

absl::Status readContent(const v1::BrushTransaction& transaction, std::uint8_t impliedVersion,
                         core::EditRequest& request) {
  absl::Status status = fromWire(kKinds, transaction.kind(), "kind", request.kind);
  status.Update(refuseUnknownFields(transaction));
  if (!status.ok()) {
    return prefixed(status, "transaction.");
  }
  for (const v1::Brush& brush : transaction.brushes()) {
    status = readBrush(brush, impliedVersion, request.brushes.emplace_back());
    if (!status.ok()) {
      return prefixed(status, "brushes[", request.brushes.size() - 1, "].");
    }
  }
  return status;
}

template <typename Message>
absl::Status readAnyContent(const Message& message, core::EditRequest& request) {
  switch (message.content_case()) {
    case Message::kRoute:
      return readContent(message.route(), request);
    case Message::kRollback:
      return readContent(message.rollback(), request);
    case Message::kClaim:
      return readChange<core::AddClaim, core::RemoveClaim>("claim", message.claim(), request);
    case Message::kBan:
      return readChange<core::AddBan, core::RemoveBan>("ban", message.ban(), request);
    default:
      return readContent(message.transaction(), kImpliedVersion<Message>, request);
  }
}

/// Reads the fields that an Edit and a LogEntry share.
template <typename Message>
absl::StatusOr<core::EditRequest> readRequest(const Message& message) {
  core::EditRequest request{message.request_id(), message.author(), message.metadata()};
  if (absl::Status status = readAnyContent(message, request); !status.ok()) {
    return status;
  }
  return request;
}

template <typename Message>
void writeAction(const core::AddRoute& action, Message& message) {
  *message.mutable_route()->mutable_add() = toProto(action.route);
}

template <typename Message>
void writeAction(const core::RemoveRoute& action, Message& message) {
  message.mutable_route()->set_remove(action.id);
}

template <typename Message>
void writeAction(const core::Rollback& action, Message& message) {
  *message.mutable_rollback()->mutable_entries() = toProto(action.entries);
  message.mutable_rollback()->set_reason(action.reason);
}

template <typename Message>
void writeAction(const core::AddClaim& action, Message& message) {
  *message.mutable_claim()->mutable_add() = toProto(action.claim);
}

template <typename Message>
void writeAction(const core::RemoveClaim& action, Message& message) {
  message.mutable_claim()->set_remove(action.id);
}

template <typename Message>
void writeAction(const core::AddBan& action, Message& message) {
  *message.mutable_ban()->mutable_add() = toProto(action.ban);
}

template <typename Message>
void writeAction(const core::RemoveBan& action, Message& message) {
  message.mutable_ban()->set_remove(action.author);
}

template <typename Message>
Message writeRequest(const core::EditRequest& request) {
  Message message;
  message.set_request_id(request.requestId);
  message.set_author(request.author);
  message.set_metadata(request.metadata);
  if (request.action) {
    std::visit([&](const auto& action) { writeAction(action, message); }, *request.action);
    return message;
  }
  v1::BrushTransaction& transaction = *message.mutable_transaction();
  transaction.set_kind(toWire(kKinds, request.kind));
  for (const core::EditBrush& brush : request.brushes) {
    v1::Brush& written = *transaction.add_brushes();
    written.set_shape(toWire(kShapes, brush.shape));
    written.set_operation(toWire(kOperations, brush.operation));
    *written.mutable_a() = toProto(brush.a);
    if (brush.b != core::Vec3d{}) {
      *written.mutable_b() = toProto(brush.b);
    }
    written.set_radius(brush.radius);
    written.set_strength(brush.strength);
    written.set_falloff(brush.falloff);
    written.set_material(brush.material);
    written.set_version(brush.version == kImpliedVersion<Message> ? 0 : brush.version);
  }
  return message;
}

}  // namespace

v1::Cursor toProto(const core::LogCursor& cursor) {
  v1::Cursor message;
  message.set_sequence(cursor.sequence);
  message.set_chain(cursor.chain);
  return message;
}

core::LogCursor fromProto(const v1::Cursor& message) {
  return {message.sequence(), message.chain()};
}

v1::Edit toProto(const core::EditRequest& request) { return writeRequest<v1::Edit>(request); }

absl::StatusOr<core::EditRequest> fromProto(const v1::Edit& message) {
  if (message.content_case() == v1::Edit::CONTENT_NOT_SET && !refuseUnknownFields(message).ok()) {
    return absl::UnimplementedError("unknown kind of edit");
  }
  return readRequest(message);
}

v1::LogEntry toProto(const core::LogEntry& entry) {
  auto message = writeRequest<v1::LogEntry>(entry.request);
  message.set_sequence(entry.sequence);
  message.set_time_microseconds(entry.timeMicroseconds);
  message.set_digest(entry.digest);
  message.set_chain(entry.chain);
  *message.mutable_yields() = toProto(entry.yields);
  return message;
}

absl::StatusOr<core::LogEntry> fromProto(const v1::LogEntry& message) {
  const auto located = [&](const absl::Status& status) {
    return prefixed(status, "entry ", message.sequence(), ": ");
  };
  if (message.content_case() == v1::LogEntry::CONTENT_NOT_SET) {
    return located(absl::UnimplementedError("unknown kind of entry"));
  }
  absl::StatusOr<core::EditRequest> request = readRequest(message);
  if (!request.ok()) {
    return located(request.status());
  }
  std::string error;
  std::optional<core::EditRequest> normalized = core::normalizeRequest(*std::move(request), error);
  if (!normalized) {
    return located(absl::InvalidArgumentError(error));
  }
  absl::StatusOr<core::Yields> yields = fromProto(message.yields());
  if (!yields.ok()) {
    return located(yields.status());
  }
  return core::LogEntry{message.sequence(), message.time_microseconds(), message.digest(),
                        message.chain(),    *std::move(normalized),      *std::move(yields)};
}

v1::Refusal toProto(const absl::Status& status) {
  v1::Refusal message;
  message.set_code(status.raw_code());
  message.set_message(std::string(status.message()));
  return message;
}

absl::Status fromProto(const v1::Refusal& message) {
  const auto code = static_cast<absl::StatusCode>(message.code());
  return {code == absl::StatusCode::kOk ? absl::StatusCode::kUnknown : code, message.message()};
}

}  // namespace voxelforge::proto
