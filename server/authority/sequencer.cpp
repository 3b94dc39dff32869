#include "server/authority/sequencer.h"

#include <spdlog/spdlog.h>

#include <algorithm>
#include <chrono>

#include "server/stopwatch.h"

namespace voxelforge::server {
namespace {

constexpr std::size_t kMaxBatchRequests = 512;
constexpr std::size_t kMaxWaitingRequests = 16'384;
constexpr std::chrono::seconds kRetryInterval{1};

absl::StatusOr<core::EditRequest> normalized(core::EditRequest request) {
  std::string error;
  std::optional<core::EditRequest> result = core::normalizeRequest(std::move(request), error);
  if (!result) {
    return absl::InvalidArgumentError(error);
  }
  return *std::move(result);
}

}  // namespace

Sequencer::Sequencer(LogStore& store, Timeline& timeline, Metrics& metrics,
                     std::vector<AdmissionRule> rules)
    : store_(store), timeline_(timeline), metrics_(metrics), rules_(std::move(rules)) {
  timeline_.startAudits();
  measureHead();
  thread_ = std::thread([this] { run(); });
}

Sequencer::~Sequencer() { stop(); }

void Sequencer::submit(Submission submission) {
  if (submission.request.ok()) {
    submission.request = normalized(*std::move(submission.request));
  }
  // Only a lane needs its refusals in order. Others get theirs whatever the state of the store.
  if (!submission.request.ok() && !submission.lane) {
    answer(submission, submission.request.status());
    return;
  }
  std::unique_lock lock(mutex_);
  if (stopping_ || (!submission.lane && waiting_.size() >= kMaxWaitingRequests)) {
    const absl::Status failure =
        stopping_ ? stoppingError() : absl::UnavailableError("too many edits are waiting");
    lock.unlock();
    answer(submission, failure);
    return;
  }
  waiting_.push_back(std::move(submission));
  lock.unlock();
  changed_.notify_one();
}

absl::Status Sequencer::storeStatus() const {
  const std::lock_guard lock(mutex_);
  return storeStatus_;
}

void Sequencer::stop() {
  std::deque<Submission> abandoned;
  {
    const std::lock_guard lock(mutex_);
    stopping_ = true;
    abandoned.swap(waiting_);
  }
  changed_.notify_one();
  if (thread_.joinable()) {
    thread_.join();
  }
  for (const Submission& submission : abandoned) {
    answer(submission, stoppingError());
  }
}

void Sequencer::run() {
  while (std::optional<std::vector<Submission>> submissions = takeBatch()) {
    const Stopwatch stopwatch;
    absl::StatusOr<std::vector<Outcome>> outcomes = commit(*submissions);
    metrics_.commitSeconds.Observe(stopwatch.seconds());
    measureHead();
    noteStoreStatus(outcomes.status());

    for (std::size_t index = 0; index < submissions->size(); ++index) {
      const Submission& submission = (*submissions)[index];
      if (submission.lane) {
        submission.lane->failure_.Update(outcomes.status());
      }
      answer(submission, outcomes.ok() ? std::move((*outcomes)[index]) : outcomes.status());
    }
  }
}

std::optional<std::vector<Submission>> Sequencer::takeBatch() {
  std::unique_lock lock(mutex_);
  const auto hasWork = [this] { return stopping_ || !waiting_.empty(); };
  if (storeStatus_.ok()) {
    changed_.wait(lock, hasWork);
  } else {
    changed_.wait_for(lock, kRetryInterval, hasWork);
  }
  if (stopping_) {
    return std::nullopt;
  }
  std::vector<Submission> batch;
  while (!waiting_.empty() && batch.size() < kMaxBatchRequests) {
    batch.push_back(std::move(waiting_.front()));
    waiting_.pop_front();
  }
  return batch;
}

absl::StatusOr<std::vector<Outcome>> Sequencer::commit(std::vector<Submission>& submissions) {
  const absl::StatusOr<std::unique_ptr<LogBatch>> batch = beginAtHead();
  if (!batch.ok()) {
    return batch.status();
  }
  Admission admission(**batch, timeline_.newest(), timeline_.routesAt(timeline_.head().sequence),
                      rules_, std::max(nowMicroseconds(), timeline_.headTimeMicroseconds()));
  std::vector<Outcome> outcomes;
  for (Submission& submission : submissions) {
    if (submission.lane && !submission.lane->failure_.ok()) {
      outcomes.emplace_back(submission.lane->failure_);
    } else if (!submission.request.ok()) {
      outcomes.emplace_back(submission.request.status());
    } else {
      outcomes.push_back(admission.admit(*std::move(submission.request)));
      if (isFailure(outcomes.back().status())) {
        return outcomes.back().status();
      }
    }
  }
  // A batch that writes nothing would commit even on a full disk, and so prove no recovery.
  const bool needsProbe = admission.appended().empty() && !storeStatus().ok();
  absl::Status status = needsProbe ? (*batch)->probe() : absl::OkStatus();
  if (status.ok()) {
    status = (*batch)->commit();
  }
  if (status.ok()) {
    status = timeline_.publish(admission.appended());
  }
  if (!status.ok()) {
    return status;
  }
  return outcomes;
}

absl::StatusOr<std::unique_ptr<LogBatch>> Sequencer::beginAtHead() {
  absl::StatusOr<std::unique_ptr<LogBatch>> batch = store_.beginBatch();
  if (!batch.ok()) {
    return batch;
  }
  const core::LogCursor stored = (*batch)->head();
  if (absl::Status status = timeline_.catchUp(stored.sequence); !status.ok()) {
    return status;
  }
  if (timeline_.head() != stored) {
    return absl::DataLossError(
        fmt::format("the store no longer holds the entry {} that this server published",
                    timeline_.head().sequence));
  }
  return batch;
}

void Sequencer::measureHead() {
  const auto [sequence, audits] = timeline_.newestRoutes();
  const auto walkableCount = std::ranges::count_if(
      *audits, [](const core::AuditedRoute& route) { return route.audit.passed(); });
  metrics_.headSequence.Set(static_cast<double>(sequence));
  metrics_.walkableRoutes.Set(static_cast<double>(walkableCount));
  metrics_.brokenRoutes.Set(static_cast<double>(std::ssize(*audits) - walkableCount));
}

void Sequencer::noteStoreStatus(const absl::Status& status) {
  {
    const std::lock_guard lock(mutex_);
    if (std::exchange(storeStatus_, status) == status) {
      return;
    }
  }
  if (status.ok()) {
    spdlog::info("the store is answering again");
  } else {
    spdlog::error("cannot commit edits: {}", std::string(status.message()));
  }
}

void Sequencer::answer(const Submission& submission, Outcome outcome) {
  if (outcome.ok()) {
    (outcome->duplicate ? metrics_.editsDuplicate : metrics_.editsAccepted).Increment();
  } else {
    (isFailure(outcome.status()) ? metrics_.editsFailed : metrics_.editsRefused).Increment();
  }
  submission.answer(std::move(outcome));
}

}  // namespace voxelforge::server
