#include "server/log/sql_rows.h"

#include <absl/strings/str_cat.h>

#include <array>

namespace voxelforge::server {
namespace {

constexpr int kSequenceColumn = 0;
constexpr int kPreviousChainColumn = 8;
constexpr int kErasureColumn = 9;

}  // namespace

const char* selectMatches(const EntrySearch& wanted) {
  static const std::array<std::string, 4> queries = [] {
    std::array<std::string, 4> all;
    for (std::size_t form = 0; form < all.size(); ++form) {
      all.at(form) = absl::StrCat(
          "SELECT sequence FROM entries WHERE sequence BETWEEN $1 AND $2 AND time BETWEEN $3 AND "
          "$4",
          form / 2 == 1 ? " AND author = $5" : "", " ORDER BY sequence",
          form % 2 == 1 ? " DESC" : "", " LIMIT ", kMaxSearchResults);
    }
    return all;
  }();
  return queries.at((wanted.author ? 2 : 0) + (wanted.order == Order::newestFirst ? 1 : 0)).c_str();
}

absl::StatusOr<std::vector<std::uint64_t>> integersOf(SqlRows& rows) {
  std::vector<std::uint64_t> integers;
  while (rows.next()) {
    integers.push_back(rows.integer(0));
  }
  return rows.status().ok() ? absl::StatusOr<std::vector<std::uint64_t>>(integers) : rows.status();
}

absl::StatusOr<std::vector<std::string>> textsOf(SqlRows& rows) {
  std::vector<std::string> texts;
  while (rows.next()) {
    texts.push_back(rows.bytes(0));
  }
  return rows.status().ok() ? absl::StatusOr<std::vector<std::string>>(texts) : rows.status();
}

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

absl::StatusOr<SharedEntry> RowDecoder::decodeNext(SqlRows& rows, std::uint64_t sequence) const {
  if (rows.next() && rows.integer(kSequenceColumn) == sequence) {
    return decodeEntry(rows);
  }
  const absl::Status status = rows.status();
  const std::string cause = status.ok() ? "it is missing" : std::string(status.message());
  return absl::IsUnavailable(status) ? status : damagedEntry(sequence, cause);
}

absl::StatusOr<LogPage> RowDecoder::decodePage(SqlRows& rows, std::uint64_t after,
                                               std::uint64_t last) const {
  return fillPage(sequencesIn(after, last),
                  [&](std::uint64_t sequence) { return decodeNext(rows, sequence); });
}

absl::StatusOr<LogPage> RowDecoder::decodeErased(SqlRows& rows, std::uint64_t after,
                                                 std::uint64_t last) const {
  return fillPage(sequencesIn(after, last),
                  [&](std::uint64_t number) -> absl::StatusOr<SharedEntry> {
                    if (rows.next() && rows.integer(kErasureColumn) == number) {
                      return decodeEntry(rows);
                    }
                    return rows.status().ok() ? missingErasure(number) : rows.status();
                  });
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
