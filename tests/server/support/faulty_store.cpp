#include "tests/server/support/faulty_store.h"

namespace voxelforge::server {

class FaultyStore::Batch final : public LogBatch {
 public:
  Batch(FaultyStore& store, std::unique_ptr<LogBatch> batch)
      : store_(store), batch_(std::move(batch)) {}

  StoreState state() const override { return batch_->state(); }

  absl::StatusOr<SharedEntry> find(const std::string& author, const std::string& id) override {
    const absl::Status status = store_.pass(Fault::find);
    return status.ok() ? batch_->find(author, id) : status;
  }

  absl::Status append(const SharedEntry& entry) override {
    const absl::Status status = store_.pass(Fault::append);
    return status.ok() ? batch_->append(entry) : status;
  }

  absl::StatusOr<LogPage> readEach(std::span<const std::uint64_t> sequences) override {
    return batch_->readEach(sequences);
  }

  absl::Status probe() override { return batch_->probe(); }

  absl::Status commit() override {
    absl::Status status = store_.pass(Fault::commit);
    status = status.ok() ? batch_->commit() : status;
    return status.ok() ? store_.pass(Fault::afterCommit) : status;
  }

 private:
  FaultyStore& store_;
  std::unique_ptr<LogBatch> batch_;
};

absl::StatusOr<LogPage> FaultyStore::read(std::uint64_t after, std::uint64_t last) {
  ++readCount;
  pauseReads().unlock();
  return store_.read(after, last);
}

absl::StatusOr<LogPage> FaultyStore::readEach(std::span<const std::uint64_t> sequences) {
  ++readCount;
  pauseReads().unlock();
  return store_.readEach(sequences);
}

absl::StatusOr<std::unique_ptr<LogBatch>> FaultyStore::begin(std::span<const RequestKey> expected) {
  ++batchCount;
  pause().unlock();
  if (absl::Status status = pass(Fault::begin); !status.ok()) {
    return status;
  }
  absl::StatusOr<std::unique_ptr<LogBatch>> batch = store_.beginBatch(expected);
  if (!batch.ok()) {
    return batch;
  }
  return std::make_unique<Batch>(*this, *std::move(batch));
}

absl::Status FaultyStore::pass(Fault point) {
  return fault_.compare_exchange_strong(point, Fault::none) ? absl::UnavailableError("injected")
                                                            : absl::OkStatus();
}

}  // namespace voxelforge::server
