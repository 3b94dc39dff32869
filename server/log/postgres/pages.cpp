#include "server/log/postgres/pages.h"

#include <algorithm>
#include <atomic>
#include <utility>

namespace voxelforge::server::postgres {
namespace {

/// Few enough that no statement nears its timeout.
constexpr std::size_t kPagesPerStatement = 1024;

Statement countTables() {
  return {"SELECT count(to_regclass('pages')) + count(to_regclass('pages_head'))"};
}

/// Writers take turns under this advisory lock, which unlike a row lock needs no table to exist.
Statement lockPages() {
  return {"SELECT pg_advisory_xact_lock(CAST(hashtext(current_schema) AS integer), 1)"};
}

absl::StatusOr<Result> queryOn(const Lend& lend, const Statement& statement) {
  absl::StatusOr<std::vector<Result>> results;
  const absl::Status status = lend([&](Connection& connection) {
    results = connection.run({statement});
    return results.status();
  });
  return status.ok() ? absl::StatusOr<Result>(std::move(results->front())) : status;
}

class PostgresPages final : public PageStore {
 public:
  PostgresPages(Lend reader, Lend writer)
      : reader_(std::move(reader)), writer_(std::move(writer)) {}

  absl::StatusOr<StoredPages> read(std::span<const std::string> keys) override {
    StoredPages stored{.pages = std::vector<std::optional<std::string>>(keys.size())};
    if (!hasTables_) {
      absl::StatusOr<Result> tables = queryOn(reader_, countTables());
      if (!tables.ok() || !tables->next() || tables->integer(0) != 2) {
        return tables.ok() ? absl::StatusOr<StoredPages>(stored) : tables.status();
      }
    }
    // A single statement reads a consistent snapshot. LIMIT keeps it to one probe of the index for
    // each key.
    absl::StatusOr<Result> rows =
        queryOn(reader_, {R"(SELECT sequence, place, bytes FROM pages_head LEFT JOIN (
                       SELECT place, bytes FROM unnest($1) WITH ORDINALITY AS wanted (key, place),
                         LATERAL (SELECT bytes FROM pages WHERE key = wanted.key LIMIT 1) AS page
                     ) AS found ON true)",
                          {Value::column(keys, std::identity())}});
    hasTables_ = rows.ok();
    if (!rows.ok()) {
      return rows.status();
    }
    while (rows->next()) {
      stored.sequence = rows->integer(0);
      if (!rows->isNull(1)) {
        stored.pages.at(rows->integer(1) - 1) = rows->bytes(2);
      }
    }
    return stored;
  }

  absl::StatusOr<bool> write(std::uint64_t from, std::uint64_t to,
                             std::span<const core::HistoryPageBytes> pages) override {
    bool isNext = false;
    const absl::Status status = writer_([&](Connection& connection) {
      absl::StatusOr<std::vector<Result>> results = connection.begin(
          {lockPages(),
           {"CREATE TABLE IF NOT EXISTS pages (key bytea PRIMARY KEY, bytes bytea NOT NULL)"},
           {"CREATE TABLE IF NOT EXISTS pages_head "
            "(id bigint PRIMARY KEY CHECK (id = 1), sequence bigint NOT NULL)"},
           {"SELECT sequence FROM pages_head"}});
      isNext = results.ok() && (results->back().next() ? results->back().integer(0) : 0) == from;
      while (results.ok() && isNext && !pages.empty()) {
        const auto some = pages.first(std::min(pages.size(), kPagesPerStatement));
        pages = pages.subspan(some.size());
        results =
            connection.run({{"INSERT INTO pages SELECT * FROM unnest($1, $2) "
                             "ON CONFLICT (key) DO UPDATE SET bytes = excluded.bytes",
                             {Value::column(some, &core::HistoryPageBytes::key),
                              Value::column(some, &core::HistoryPageBytes::bytes)}}});
      }
      if (results.ok() && isNext) {
        results = connection.run(
            {{"INSERT INTO pages_head VALUES (1, $1) ON CONFLICT (id) DO UPDATE SET sequence = $1",
              {Value::bigint(to)}}});
      }
      return results.ok() ? connection.run({{"COMMIT"}}).status() : results.status();
    });
    return status.ok() ? absl::StatusOr<bool>(isNext) : status;
  }

  absl::Status clear() override {
    hasTables_ = false;
    return writer_([](Connection& connection) {
      return connection.run({lockPages(), {"DROP TABLE IF EXISTS pages_head, pages"}}).status();
    });
  }

  absl::StatusOr<std::vector<std::string>> keysAfter(const std::string& key) override {
    absl::StatusOr<Result> rows = queryOn(
        reader_,
        {"SELECT key FROM pages WHERE key > $1 ORDER BY key LIMIT 256", {Value::bytea(key)}});
    return rows.ok() ? textsOf(*rows) : rows.status();
  }

  absl::StatusOr<std::uint64_t> sizeBytes() override { return tableBytes(reader_, {"pages"}); }

 private:
  const Lend reader_;
  const Lend writer_;
  /// Whether the last read found the tables. A statement that names a missing table would fail.
  std::atomic<bool> hasTables_ = false;
};

}  // namespace

std::unique_ptr<PageStore> openPages(Lend reader, Lend writer) {
  return std::make_unique<PostgresPages>(std::move(reader), std::move(writer));
}

absl::StatusOr<std::uint64_t> tableBytes(const Lend& lend, const std::vector<std::string>& tables) {
  absl::StatusOr<Result> sum = queryOn(lend, {R"(SELECT CAST(coalesce(sum(pg_total_relation_size(
                  to_regclass(convert_from(name, 'UTF8')))), 0) AS bigint) FROM unnest($1) AS name)",
                                              {Value::column(tables, std::identity())}});
  return sum.ok() && sum->next() ? absl::StatusOr<std::uint64_t>(sum->integer(0)) : sum.status();
}

}  // namespace voxelforge::server::postgres
