#include "server/authority/sequencer.h"

#include <algorithm>
#include <chrono>

#include "server/authority/admission.h"
#include "server/base/store_error.h"
#include "server/base/thread_stopwatch.h"

namespace voxelforge::server {
namespace {

constexpr std::size_t kMaxWaitingRequests = 16'384;
constexpr std::chrono::seconds kRetryInterval{1};

}  // namespace

Sequencer::Sequencer(LogStore& store, Timeline& timeline, WorkerPool& pool, Monitor& monitor)
    : store_(store),
      timeline_(timeline),
      pool_(pool),
      monitor_(monitor),
      batcher_(pool, timeline, [this] { wakeFor(mayHaveBatch_); }) {
  // A store that opens may still be unable to take an edit, as on a full disk.
  std::vector<QueuedEdit> none;
  noteStoreStatus(commit(none, /*mustWrite=*/true).status());
  store_.onChange([this] { wakeFor(storeHasChanged_); });
  thread_ = std::thread([this] { run(); });
}

Sequencer::~Sequencer() { stop(); }

void Sequencer::submit(Submission submission) {
  // Only the requests of a lane must be refused in order. Any other invalid request is refused at
  // once, whatever the state of the store.
  if (!submission.request.ok() && !submission.lane) {
    answer(submission, submission.request.status());
    return;
  }
  const Flow flow = submission.caller.flow();
  std::unique_lock lock(mutex_);
  if (!submission.lane && waitingCount_ >= kMaxWaitingRequests && senders_.contains(flow)) {
    lock.unlock();
    answer(submission, absl::UnavailableError("too many edits are waiting"));
    return;
  }
  Sender& sender = senders_[flow];
  if (!sender.measurer) {
    sender.measurer =
        std::make_shared<Measurer>(pool_, timeline_, std::bind_front(&Sequencer::enqueue, this));
    sender.measurer->chargeTo(flow);
  }
  ++sender.unansweredCount;
  ++waitingCount_;
  const std::shared_ptr<Measurer> measurer = sender.measurer;
  lock.unlock();
  measurer->add(std::move(submission));
}

absl::StatusOr<StoreState> Sequencer::catchUp() {
  std::unique_lock lock(mutex_);
  if (stopping_) {
    return stoppingError();
  }
  auto state = followers_.emplace_back().get_future();
  lock.unlock();
  changed_.notify_one();
  return state.get();
}

absl::Status Sequencer::storeStatus() const {
  const std::lock_guard lock(mutex_);
  return storeStatus_;
}

double Sequencer::lagSeconds() const {
  const std::lock_guard lock(mutex_);
  return sinceCaughtUp_.seconds();
}

std::size_t Sequencer::waitingCount() const {
  const std::lock_guard lock(mutex_);
  return waitingCount_;
}

void Sequencer::stop() {
  wakeFor(stopping_);
  if (thread_.joinable()) {
    store_.onChange(nullptr);
    thread_.join();
  }
  std::unique_lock lock(mutex_);
  hasStopped_ = true;
  for (Follower& follower : std::exchange(followers_, {})) {
    follower.set_value(stoppingError());
  }
  const std::vector<QueuedEdit> abandoned = batcher_.takeAll();
  lock.unlock();
  for (const QueuedEdit& edit : abandoned) {
    conclude(edit, stoppingError());
  }
}

void Sequencer::enqueue(QueuedEdit edit) {
  std::unique_lock lock(mutex_);
  if (hasStopped_) {
    lock.unlock();
    conclude(edit, stoppingError());
    return;
  }
  batcher_.add(std::move(edit));
  if (!std::exchange(mayHaveBatch_, true)) {
    lock.unlock();
    changed_.notify_one();
  }
}

void Sequencer::wakeFor(bool& reason) {
  const std::lock_guard lock(mutex_);
  reason = true;
  changed_.notify_one();
}

void Sequencer::run() {
  const auto isAsked = [this] { return stopping_ || mayHaveBatch_ || !followers_.empty(); };
  while (true) {
    std::unique_lock lock(mutex_);
    bool isRetryDue = false;
    if (storeStatus_.ok()) {
      changed_.wait(lock, [&] { return isAsked() || storeHasChanged_; });
    } else {
      isRetryDue = !changed_.wait_for(lock, kRetryInterval, isAsked);
    }
    if (stopping_) {
      return;
    }
    const bool hasNews = std::exchange(storeHasChanged_, false) && storeStatus_.ok();
    std::vector<Follower> followers = std::exchange(followers_, {});
    std::vector<QueuedEdit> batch = batcher_.takeBatch();
    mayHaveBatch_ = !batch.empty();
    lock.unlock();

    if (!batch.empty() || isRetryDue) {
      perform(batch);
    }
    // Committing a batch also catches up with the store, so a change in the store needs a `follow`
    // of its own only when there was no batch.
    if (!followers.empty() || (hasNews && batch.empty())) {
      follow(std::move(followers));
    }
  }
}

void Sequencer::perform(std::vector<QueuedEdit>& edits) {
  const Stopwatch stopwatch;
  const ThreadStopwatch processor;
  absl::StatusOr<std::vector<Outcome>> outcomes = commit(edits, !storeStatus().ok());
  monitor_.noteCommit(stopwatch.seconds());
  noteStoreStatus(outcomes.status());

  SteadyClock::duration estimated{};
  for (std::size_t index = 0; index < edits.size(); ++index) {
    const QueuedEdit& edit = edits[index];
    if (edit.submission.lane) {
      edit.submission.lane->failure_.Update(outcomes.status());
    }
    estimated += edit.cost;
    conclude(edit, outcomes.ok() ? std::move((*outcomes)[index]) : outcomes.status());
  }
  // The senders share the batch's time in proportion to the size of their edits.
  const std::chrono::duration<double> spent = processor.elapsed();
  const std::lock_guard lock(mutex_);
  for (const QueuedEdit& edit : edits) {
    batcher_.charge(
        edit.submission.caller.flow(),
        std::chrono::ceil<SteadyClock::duration>(spent * edit.cost.count() / estimated.count()));
  }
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
    const Submission& submission = edit.submission;
    if (submission.lane && !submission.lane->failure_.ok()) {
      outcomes.emplace_back(submission.lane->failure_);
    } else if (!submission.request.ok()) {
      outcomes.emplace_back(submission.request.status());
    } else {
      try {
        if (isFailure(outcomes.emplace_back(admission.admit(edit)).status())) {
          return outcomes.back().status();
        }
      } catch (const StoreError& error) {
        // The history that this edit reads could not be loaded. Nothing was appended for it, so the
        // other senders' edits go on.
        outcomes.emplace_back(error.status());
        if (submission.lane) {
          submission.lane->failure_ = error.status();
        }
      }
    }
  }
  monitor_.count(Counted::editRemeasured, admission.remeasuredCount());
  // A batch that writes nothing would commit even on a full disk, and so prove no recovery.
  const bool needsProbe = admission.appended().empty() && mustWrite;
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

void Sequencer::follow(std::vector<Follower> followers) {
  const absl::StatusOr<StoreState> stored = store_.state();
  const absl::Status status = stored.ok() ? timeline_.follow(*stored) : stored.status();
  // Only a commit shows that a failing store has recovered.
  if (storeStatus().ok()) {
    noteStoreStatus(status);
  }
  for (Follower& follower : followers) {
    follower.set_value(status.ok() ? stored : status);
  }
}

void Sequencer::noteStoreStatus(const absl::Status& status) {
  {
    const std::lock_guard lock(mutex_);
    sinceCaughtUp_ = status.ok() ? Stopwatch() : sinceCaughtUp_;
    if (std::exchange(storeStatus_, status) == status) {
      return;
    }
  }
  monitor_.noteStoreStatus(withDetail(status));
}

void Sequencer::conclude(const QueuedEdit& edit, Outcome outcome) {
  if (edit.proposal && (!outcome.ok() || outcome->duplicate)) {
    edit.proposal->sequence = Proposal::kNotAppended;
  }
  {
    const std::lock_guard lock(mutex_);
    --waitingCount_;
    const auto sender = senders_.find(edit.submission.caller.flow());
    if (--sender->second.unansweredCount == 0) {
      senders_.erase(sender);
    }
  }
  answer(edit.submission, std::move(outcome));
}

void Sequencer::answer(const Submission& submission, Outcome outcome) {
  if (outcome.ok()) {
    monitor_.count(outcome->duplicate ? Counted::editDuplicate : Counted::editAccepted);
  } else {
    monitor_.count(isFailure(outcome.status()) ? Counted::editFailed : Counted::editRefused);
  }
  submission.answer(std::move(outcome));
}

}  // namespace voxelforge::server
