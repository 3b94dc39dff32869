#include "server/log/sql_rows.h"

namespace voxelforge::server {
namespace {

constexpr int kSequenceColumn = 0;
constexpr int kPreviousChainColumn = 8;
constexpr int kErasureColumn = 9;

}  // namespace

absl::StatusOr<SharedEntry> RowDecoder::decodeEntry(const SqlRows& rows) const {
  const std::uint64_t sequence = rows.integer(kSequenceColumn);
  if (sequence != 1 && rows.isNull(kPreviousChainColumn)) {
    return damagedEntry(sequence - 1, "it is missing");
  }
  return decodeRow(
      {.sequence = sequence,
       .timeMicroseconds = static_cast<std::int64_t>(rows.integer(1)),
       .chain = rows.integer(2),
       .author = rows.bytes(3),
       .requestId = rows.bytes(4),
       .metadata = rows.bytes(5),
       .textCheck = static_cast<std::uint32_t>(rows.integer(6)),
       .content = rows.bytes(7)},
      sequence == 1 ? start_ : core::LogCursor{sequence - 1, rows.integer(kPreviousChainColumn)});
}

absl::StatusOr<LogPage> RowDecoder::decodePage(SqlRows& rows, std::uint64_t after,
                                               std::uint64_t last) const {
  return decodeRun(rows, kSequenceColumn, after, last, [&](std::uint64_t sequence) {
    const absl::Status status = rows.status();
    const std::string cause = status.ok() ? "it is missing" : std::string(status.message());
    return absl::IsUnavailable(status) ? status : damagedEntry(sequence, cause);
  });
}

absl::StatusOr<LogPage> RowDecoder::decodeErased(SqlRows& rows, std::uint64_t after,
                                                 std::uint64_t last) const {
  return decodeRun(rows, kErasureColumn, after, last, [&](std::uint64_t number) {
    return rows.status().ok() ? missingErasure(number) : rows.status();
  });
}

absl::StatusOr<LogPage> RowDecoder::decodeRun(
    SqlRows& rows, int column, std::uint64_t after, std::uint64_t last,
    const std::function<absl::Status(std::uint64_t)>& explainGap) const {
  LogPage page;
  for (std::uint64_t number = after + 1; number <= last; ++number) {
    if (!rows.next() || rows.integer(column) != number) {
      return explainGap(number);
    }
    absl::StatusOr<SharedEntry> entry = decodeEntry(rows);
    if (!entry.ok()) {
      return entry.status();
    }
    if (!page.add(*std::move(entry))) {
      break;
    }
  }
  return page;
}

absl::StatusOr<std::vector<Row>> RowDecoder::erase(SqlRows& rows,
                                                   const NameErasure& erasure) const {
  std::vector<Row> changed;
  while (rows.next()) {
    const absl::StatusOr<SharedEntry> stored = decodeEntry(rows);
    if (!stored.ok()) {
      return stored.status();
    }
    if (core::LogEntry entry = **stored; erasure.applyTo(entry)) {
      changed.push_back(encodeRow(entry));
    }
  }
  if (!rows.status().ok()) {
    return rows.status();
  }
  return changed;
}

}  // namespace voxelforge::server
