#include "server/authority/sequencer.h"

#include <spdlog/spdlog.h>

#include <algorithm>
#include <chrono>

#include "server/thread_stopwatch.h"

namespace voxelforge::server {
namespace {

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

Sequencer::Sequencer(LogStore& store, Timeline& timeline, Metrics& metrics)
    : store_(store),
      timeline_(timeline),
      metrics_(metrics),
      waiting_([this] { wakeFor(mayHaveBatch_); }) {
  timeline_.startAudits();
  // A store that opens may still be unable to take an edit, as on a full disk.
  std::vector<QueuedEdit> none;
  noteStoreStatus(commit(none, /*mustWrite=*/true).status());
  measureHead();
  store_.onChange([this] { wakeFor(storeHasChanged_); });
  thread_ = std::thread([this] { run(); });
}

Sequencer::~Sequencer() { stop(); }

bool Sequencer::submit(Submission submission) {
  if (submission.request.ok()) {
    submission.request = normalized(*std::move(submission.request));
  }
  // Only a lane needs its refusals in order. Others get theirs whatever the state of the store.
  if (!submission.request.ok() && !submission.lane) {
    answer(submission, submission.request.status());
    return true;
  }
  QueuedEdit edit(std::move(submission));
  std::unique_lock lock(mutex_);
  const bool isFirst = !waiting_.holdsEditOf(edit.sender);
  if (stopping_ || (!isFirst && !edit.submission.lane && waiting_.size() >= kMaxWaitingRequests)) {
    const absl::Status failure =
        stopping_ ? stoppingError() : absl::UnavailableError("too many edits are waiting");
    lock.unlock();
    answer(edit.submission, failure);
    return true;
  }
  const bool hasRoom = waiting_.add(std::move(edit));
  if (isFirst) {
    mayHaveBatch_ = true;
    lock.unlock();
    changed_.notify_one();
  }
  return hasRoom;
}

void Sequencer::forget(Erasure erasure) {
  if (erasure.author.empty() || erasure.author.size() > core::kMaxNameBytes) {
    erasure.answer(absl::InvalidArgumentError(
        fmt::format("author: must be a name of 1 to {} bytes", core::kMaxNameBytes)));
    return;
  }
  std::unique_lock lock(mutex_);
  if (stopping_) {
    lock.unlock();
    erasure.answer(stoppingError());
    return;
  }
  erasures_.push_back(std::move(erasure));
  changed_.notify_one();
}

absl::Status Sequencer::storeStatus() const {
  const std::lock_guard lock(mutex_);
  return storeStatus_;
}

double Sequencer::secondsSinceLevel() const {
  const std::lock_guard lock(mutex_);
  return sinceLevel_.seconds();
}

std::size_t Sequencer::waitingCount() const {
  const std::lock_guard lock(mutex_);
  return waiting_.size();
}

void Sequencer::stop() {
  std::vector<QueuedEdit> abandoned;
  std::deque<Erasure> abandonedErasures;
  {
    const std::lock_guard lock(mutex_);
    stopping_ = true;
    abandoned = waiting_.takeAll();
    abandonedErasures.swap(erasures_);
  }
  changed_.notify_one();
  if (thread_.joinable()) {
    store_.onChange(nullptr);
    thread_.join();
  }
  for (const QueuedEdit& edit : abandoned) {
    answer(edit.submission, stoppingError());
  }
  for (const Erasure& erasure : abandonedErasures) {
    erasure.answer(stoppingError());
  }
}

void Sequencer::run() {
  while (std::optional<Work> work = takeWork()) {
    std::visit([this](auto& one) { perform(one); }, *work);
  }
}

void Sequencer::wakeFor(bool& reason) {
  const std::lock_guard lock(mutex_);
  reason = true;
  changed_.notify_one();
}

std::optional<Sequencer::Work> Sequencer::takeWork() {
  std::unique_lock lock(mutex_);
  const auto isAsked = [this] { return stopping_ || mayHaveBatch_ || !erasures_.empty(); };
  const auto isWoken = [&] { return isAsked() || storeHasChanged_; };
  while (true) {
    bool isRetryDue = false;
    if (!storeStatus_.ok()) {
      isRetryDue = !changed_.wait_for(lock, kRetryInterval, isAsked);
    } else if (const std::optional<Pacer::Time> restEnd = waiting_.firstRestEnd()) {
      changed_.wait_until(lock, *restEnd, isWoken);
    } else {
      changed_.wait(lock, isWoken);
    }
    if (stopping_) {
      return std::nullopt;
    }
    hasJustErased_ = !erasures_.empty() && !(hasJustErased_ && mayHaveBatch_);
    if (hasJustErased_) {
      Erasure erasure = std::move(erasures_.front());
      erasures_.pop_front();
      return erasure;
    }
    // A batch follows the store too.
    const bool mustFollow = std::exchange(storeHasChanged_, false) && storeStatus_.ok();
    std::vector<QueuedEdit> batch = waiting_.takeBatch(timeline_.newest().view);
    mayHaveBatch_ = !batch.empty() && waiting_.size() > 0;
    if (!batch.empty() || isRetryDue) {
      return batch;
    }
    if (mustFollow) {
      return Follow();
    }
  }
}

void Sequencer::perform(std::vector<QueuedEdit>& edits) {
  const Stopwatch stopwatch;
  const ThreadStopwatch processor;
  absl::StatusOr<std::vector<Outcome>> outcomes = commit(edits, !storeStatus().ok());
  metrics_.commitSeconds.Observe(stopwatch.seconds());
  measureHead();
  noteStoreStatus(outcomes.status());

  for (std::size_t index = 0; index < edits.size(); ++index) {
    const Submission& submission = edits[index].submission;
    if (submission.lane) {
      submission.lane->failure_.Update(outcomes.status());
    }
    answer(submission, outcomes.ok() ? std::move((*outcomes)[index]) : outcomes.status());
  }
  const std::lock_guard lock(mutex_);
  waiting_.charge(edits, processor.seconds(), stopwatch.seconds());
}

void Sequencer::perform(const Erasure& erasure) {
  const absl::StatusOr<std::uint64_t> count = erase(erasure.author);
  if (!count.ok()) {
    // The batches that try the store again will find the erasure, if it happened.
    noteStoreStatus(count.status());
  }
  erasure.answer(count);
}

absl::StatusOr<std::uint64_t> Sequencer::erase(const std::string& author) {
  const absl::StatusOr<StoreState> before = follow();
  if (!before.ok()) {
    return before.status();
  }
  // The store would read the whole log to find that out, and edits would wait.
  if (!timeline_.history().mayHoldName(author) && before->erasures == finishedErasures_) {
    return 0;
  }
  absl::StatusOr<std::uint64_t> count = store_.forget(timeline_.bans().erasureOf(
      author, core::formatHash(store_.identity().worldId), before->head.sequence));
  const absl::StatusOr<StoreState> after = count.ok() ? follow() : count.status();
  if (!after.ok()) {
    return after.status();
  }
  finishedErasures_ = after->erasures;
  spdlog::info("erased a name from {} entries", *count);
  return count;
}

void Sequencer::perform(Follow /*unused*/) { noteStoreStatus(follow().status()); }

absl::StatusOr<StoreState> Sequencer::follow() {
  const absl::StatusOr<StoreState> stored = store_.state();
  const absl::Status status = stored.ok() ? timeline_.follow(*stored) : stored.status();
  measureHead();
  return status.ok() ? stored : status;
}

absl::StatusOr<std::vector<Outcome>> Sequencer::commit(std::vector<QueuedEdit>& edits,
                                                       bool mustWrite) {
  const absl::StatusOr<std::unique_ptr<LogBatch>> batch = beginAtHead(edits);
  if (!batch.ok()) {
    return batch.status();
  }
  Admission admission(**batch, timeline_);
  std::vector<Outcome> outcomes;
  for (QueuedEdit& edit : edits) {
    Submission& submission = edit.submission;
    if (submission.lane && !submission.lane->failure_.ok()) {
      outcomes.emplace_back(submission.lane->failure_);
    } else if (!submission.request.ok()) {
      outcomes.emplace_back(submission.request.status());
    } else {
      const ThreadStopwatch processor;
      outcomes.push_back(admission.admit(*std::move(submission.request), submission.caller,
                                         submission.objection, edit.survey.get()));
      edit.spentSeconds = processor.seconds();
      if (isFailure(outcomes.back().status())) {
        return outcomes.back().status();
      }
    }
  }
  // A batch that writes nothing would commit even on a full disk, and so prove no recovery.
  const bool needsProbe = admission.appended().empty() && mustWrite;
  absl::Status status = needsProbe ? (*batch)->probe() : absl::OkStatus();
  if (status.ok()) {
    const Stopwatch stopwatch;
    status = (*batch)->commit();
    const std::lock_guard lock(mutex_);
    waiting_.noteCommit(stopwatch.seconds());
  }
  if (status.ok()) {
    status = timeline_.publish(admission.appended());
  }
  if (!status.ok()) {
    return status;
  }
  return outcomes;
}

absl::StatusOr<std::unique_ptr<LogBatch>> Sequencer::beginAtHead(
    std::span<const QueuedEdit> edits) {
  std::vector<RequestKey> expected;
  for (const QueuedEdit& edit : edits) {
    const Submission& submission = edit.submission;
    if (submission.request.ok() && !submission.request->requestId.empty()) {
      expected.push_back({submission.request->author, submission.request->requestId});
    }
  }
  absl::StatusOr<std::unique_ptr<LogBatch>> batch = store_.beginBatch(expected);
  if (!batch.ok()) {
    return batch;
  }
  if (absl::Status status = timeline_.follow((*batch)->state()); !status.ok()) {
    return status;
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
    sinceLevel_ = status.ok() ? Stopwatch() : sinceLevel_;
    if (std::exchange(storeStatus_, status) == status) {
      return;
    }
  }
  if (status.ok()) {
    spdlog::info("the store is answering again");
  } else {
    spdlog::error("cannot commit edits: {}", std::string(withDetail(status).message()));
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
