#include "server/log/sqlite/batch.h"

#include "server/log/sqlite/schema.h"

namespace voxelforge::server::sqlite {

Batch::Batch(Connection& connection, const RowDecoder& decoder, std::unique_lock<std::mutex> lock)
    : lock_(std::move(lock)), connection_(connection), decoder_(decoder) {}

Batch::~Batch() {
  // After some errors SQLite has rolled back already.
  if (connection_.isInTransaction()) {
    connection_.execute("ROLLBACK").IgnoreError();
  }
}

absl::Status Batch::begin() {
  if (absl::Status status = connection_.execute("BEGIN IMMEDIATE"); !status.ok()) {
    return status;
  }
  const absl::StatusOr<StoreState> state = readState(connection_, decoder_);
  state_ = state.value_or(StoreState{});
  return state.status();
}

absl::StatusOr<SharedEntry> Batch::find(const std::string& author, const std::string& requestId) {
  Query match = connection_.query(
      "SELECT linked_entries.* FROM request_keys CROSS JOIN linked_entries USING (sequence) "
      "WHERE key = ? AND author = ? AND request_id = ?",
      keyOf(author, requestId), author, requestId);
  if (match.next()) {
    return decoder_.decodeEntry(match);
  }
  return match.status().ok() ? absl::StatusOr<SharedEntry>(nullptr) : match.status();
}

absl::Status Batch::append(const SharedEntry& entry) {
  const Row row = encodeRow(*entry);
  absl::Status status = write("INSERT INTO entries VALUES (?, ?, ?, ?, ?, ?, ?, ?)", row);
  if (const auto* revision = core::actionAs<core::Revise>(entry->request);
      revision && status.ok()) {
    status = connection_.execute("REPLACE INTO revisions VALUES (?, ?)", row.sequence,
                                 revision->fingerprint);
  }
  if (!status.ok() || row.requestId.empty()) {
    return status;
  }
  return connection_.execute("REPLACE INTO request_keys VALUES (?, ?)",
                             keyOf(row.author, row.requestId), row.sequence);
}

absl::StatusOr<LogPage> Batch::readEach(std::span<const std::uint64_t> sequences) {
  return sqlite::readEach(connection_, decoder_, sequences);
}

absl::Status Batch::probe() {
  // The filler is as large as the largest edit. It is random, since SQLite skips unchanged pages.
  return connection_.execute("REPLACE INTO probe (rowid, filler) VALUES (1, randomblob(65536))");
}

absl::Status Batch::commit() { return connection_.execute("COMMIT"); }

absl::StatusOr<std::uint64_t> Batch::erase(const NameErasure& erasure) {
  std::uint64_t count = 0;
  const std::uint64_t last = std::min(erasure.last, state_.head.sequence);
  for (std::uint64_t after = erasure.after; after < last; after += kSequencesPerSearch) {
    Query candidates = connection_.query(
        "SELECT * FROM linked_entries WHERE sequence > ?1 AND sequence <= ?2 "
        "AND (author = ?3 OR instr(content, CAST(?3 AS BLOB)) OR instr(content, ?4)) "
        "ORDER BY sequence",
        after, std::min(last, after + kSequencesPerSearch), erasure.author, Blob{kPseudonymPrefix});
    const absl::StatusOr<std::vector<Row>> rows = decoder_.erase(candidates, erasure);
    if (!rows.ok()) {
      return rows.status();
    }
    for (const Row& row : *rows) {
      if (absl::Status status = replace(row); !status.ok()) {
        return status;
      }
    }
    count += rows->size();
  }
  return count;
}

std::uint64_t Batch::keyOf(const std::string& author, const std::string& requestId) {
  if (author != lastRequest_.author || requestId != lastRequest_.requestId) {
    lastRequest_ = {author, requestId};
    lastKey_ = requestKey(author, requestId);
  }
  return lastKey_;
}

absl::Status Batch::replace(const Row& erased) {
  absl::Status status = connection_.execute(
      "DELETE FROM request_keys WHERE sequence = ?1 AND key = (SELECT request_key(author, "
      "request_id) FROM entries WHERE sequence = ?1 AND request_id != ?2)",
      erased.sequence, erased.requestId);
  if (status.ok()) {
    status = write("REPLACE INTO entries VALUES (?, ?, ?, ?, ?, ?, ?, ?)", erased);
  }
  return status.ok()
             ? connection_.execute("INSERT INTO erasures (sequence) VALUES (?)", erased.sequence)
             : status;
}

absl::Status Batch::write(const char* sql, const Row& row) {
  return connection_.execute(sql, row.sequence, row.timeMicroseconds, row.chain, row.author,
                             row.requestId, row.metadata, row.textCheck, Blob{row.content});
}

}  // namespace voxelforge::server::sqlite
