#include "server/log/postgres/batch.h"

#include "server/log/postgres/schema.h"

namespace voxelforge::server::postgres {
namespace {

constexpr std::size_t kFilterBits = std::size_t{1} << 28;

std::size_t bitOf(const RequestKey& key) {
  return std::hash<std::string>()(key.author + '\n' + key.requestId) % kFilterBits;
}

RequestKey keyOf(const core::LogEntry& entry) {
  return {entry.request.author, entry.request.requestId};
}

Statement insertion(const std::vector<Row>& rows) {
  return {"INSERT INTO entries SELECT * FROM unnest($1, $2, $3, $4, $5, $6, $7, $8)",
          {Value::column(rows, &Row::sequence), Value::column(rows, &Row::timeMicroseconds),
           Value::column(rows, &Row::chain), Value::column(rows, &Row::author),
           Value::column(rows, &Row::requestId), Value::column(rows, &Row::metadata),
           Value::column(rows, &Row::textCheck), Value::column(rows, &Row::content)}};
}

}  // namespace

Batch::Batch(Connection& connection, const RowDecoder& decoder, const StoreState& state)
    : connection_(connection), decoder_(decoder), first_(state), reached_(state) {}

Batch::~Batch() {
  if (connection_.isInTransaction()) {
    connection_.run({{"ROLLBACK"}}).IgnoreError();
  }
}

Statement Batch::lookUp(std::span<const RequestKey> keys) {
  // LIMIT keeps this to one probe of the index for each key, whatever the table's statistics say.
  return {R"(SELECT found.* FROM unnest($1, $2) AS wanted (author, request_id), LATERAL (
               SELECT * FROM linked_entries
               WHERE author = wanted.author AND request_id = wanted.request_id AND request_id <> ''
               LIMIT 1) AS found)",
          {Value::column(keys, &RequestKey::author), Value::column(keys, &RequestKey::requestId)}};
}

absl::Status Batch::learn(std::span<const RequestKey> keys, SqlRows& rows) {
  for (const RequestKey& key : keys) {
    known_.emplace(key, nullptr);
  }
  while (rows.next()) {
    const absl::StatusOr<SharedEntry> entry = decoder_.decodeEntry(rows);
    if (!entry.ok()) {
      return entry.status();
    }
    known_[keyOf(**entry)] = *entry;
  }
  return absl::OkStatus();
}

absl::StatusOr<SharedEntry> Batch::find(const std::string& author, const std::string& requestId) {
  const RequestKey key{author, requestId};
  if (const auto found = known_.find(key); found != known_.end()) {
    return found->second;
  }
  if (first_.head.sequence == 0 && (sentKeys_.empty() || !sentKeys_[bitOf(key)])) {
    return SharedEntry();
  }
  const std::span keys(&key, 1);
  absl::StatusOr<std::vector<Result>> results = connection_.run({lookUp(keys)});
  if (absl::Status status = results.ok() ? learn(keys, results->front()) : results.status();
      !status.ok()) {
    return status;
  }
  return known_.at(key);
}

absl::Status Batch::append(const SharedEntry& entry) {
  if (const auto* revision = core::actionAs<core::Revise>(entry->request)) {
    const Statement insert{"INSERT INTO revisions VALUES ($1, $2)",
                           {Value::bigint(entry->sequence), Value::bigint(revision->fingerprint)}};
    if (absl::Status status = connection_.run({insert}).status(); !status.ok()) {
      return status;
    }
  }
  reached_.head = cursorAfter(*entry);
  if (!entry->request.requestId.empty()) {
    known_[keyOf(*entry)] = entry;
  }
  return unsent_.add(entry) ? absl::OkStatus() : sendUnsent();
}

absl::Status Batch::sendUnsent() {
  for (const SharedEntry& sent : unsent_.entries()) {
    if (known_.erase(keyOf(*sent)) > 0 && first_.head.sequence == 0) {
      sentKeys_.resize(kFilterBits);
      sentKeys_[bitOf(keyOf(*sent))] = true;
    }
  }
  return connection_.run({takeUnsent()}).status();
}

absl::StatusOr<LogPage> Batch::readEach(std::span<const std::uint64_t> sequences) {
  const absl::Status status = sendUnsent();
  return status.ok() ? postgres::readEach(connection_, decoder_, sequences) : status;
}

absl::StatusOr<std::uint64_t> Batch::erase(const NameErasure& erasure) {
  const std::uint64_t last = std::min(erasure.last, first_.head.sequence);
  for (std::uint64_t after = erasure.after; after < last; after += kSequencesPerSearch) {
    absl::StatusOr<std::vector<Result>> candidates = connection_.run(
        {{"SELECT * FROM linked_entries WHERE sequence > $1 AND sequence <= $2 "
          "AND (author = $3 OR position($3 IN content) > 0 "
          "OR position($4 IN content) > 0) ORDER BY sequence",
          {Value::bigint(after), Value::bigint(std::min(last, after + kSequencesPerSearch)),
           Value::bytea(erasure.author), Value::bytea(kPseudonymPrefix)}}});
    const absl::StatusOr<std::vector<Row>> rows =
        candidates.ok() ? decoder_.erase(candidates->front(), erasure) : candidates.status();
    if (!rows.ok()) {
      return rows.status();
    }
    if (rows->empty()) {
      continue;
    }
    const Value sequences = Value::column(*rows, &Row::sequence);
    const absl::StatusOr<std::vector<Result>> written =
        connection_.run({{"DELETE FROM entries WHERE sequence = ANY ($1)", {sequences}},
                         insertion(*rows),
                         {"INSERT INTO erasures SELECT $1 + place, sequence "
                          "FROM unnest($2) WITH ORDINALITY AS changed (sequence, place)",
                          {Value::bigint(reached_.erasures), sequences}}});
    if (!written.ok()) {
      return written.status();
    }
    reached_.erasures += rows->size();
  }
  return reached_.erasures - first_.erasures;
}

absl::Status Batch::commitThen(const std::vector<Statement>& afterwards) {
  std::vector<Statement> statements = {
      takeUnsent(),
      {"UPDATE head SET sequence = $1, chain = $2, erasures = $3",
       {Value::bigint(reached_.head.sequence), Value::bigint(reached_.head.chain),
        Value::bigint(reached_.erasures)}},
      {"COMMIT"}};
  statements.insert(statements.end(), afterwards.begin(), afterwards.end());
  return connection_.run(std::move(statements)).status();
}

Statement Batch::takeUnsent() {
  std::vector<Row> rows;
  for (const SharedEntry& entry : unsent_.entries()) {
    rows.push_back(encodeRow(*entry));
  }
  unsent_ = {};
  return insertion(rows);
}

}  // namespace voxelforge::server::postgres
