#include "server/authority/pipeline.h"

#include "server/authority/admission.h"
#include "server/authority/edit_checks.h"

namespace voxelforge::server {
namespace {

constexpr std::chrono::milliseconds kHoldInterval{20};

}  // namespace

Pipeline::Pipeline(WorkerPool& pool, Outlet<std::vector<Answer>>& outlet, Sequencer& sequencer,
                   const Timeline& timeline, Gate& gate, Caller caller)
    : Feed(pool, outlet),
      sequencer_(sequencer),
      timeline_(timeline),
      gate_(gate),
      caller_(std::move(caller)),
      subscription_(timeline.subscribers(), Topic::nothing) {}

void Pipeline::submit(std::string requestId, absl::StatusOr<core::EditRequest> request,
                      std::function<void()> onTaken) {
  take({std::move(requestId), checkEdit(std::move(request), caller_, gate_.limits()),
        std::move(onTaken)});
}

void Pipeline::close(absl::Status status) {
  {
    const std::lock_guard lock(mutex_);
    if (!closeStatus_) {
      closeStatus_ = std::move(status);
    }
  }
  wake();
}

void Pipeline::take(Offer offer) {
  if (absl::Status status = gate_.recheck(caller_); !status.ok()) {
    close(std::move(status));
  }
  // Charge before locking `mutex_`. `Accounts` holds its own lock while it interrupts a stream,
  // which locks `mutex_`, so the opposite order could deadlock.
  const bool isPaid = chargeEdit(offer.submission, gate_).ok();
  {
    const std::lock_guard lock(mutex_);
    if (closeStatus_) {
      return;
    }
    if (!isPaid) {
      held_ = std::move(offer);
      wake();
      return;
    }
    ++undecidedCount_;
  }
  offer.submission.lane = lane_;
  offer.submission.answer = [self = std::static_pointer_cast<Pipeline>(shared_from_this()),
                             requestId = std::move(offer.requestId)](Outcome outcome) {
    self->record({requestId, std::move(outcome)});
  };
  sequencer_.submit(std::move(offer.submission));
  offer.onTaken();
}

/// Retries the held edit at most once every `kHoldInterval`. `take` wakes the task each time it
/// holds an edit back, so without the interval this would be a busy loop.
void Pipeline::retryHeld() {
  const auto now = SteadyClock::now();
  std::unique_lock lock(mutex_);
  if (!held_) {
    return;
  }
  if (now < retryTime_) {
    wakeBy(retryTime_);
    return;
  }
  Offer offer = *std::exchange(held_, std::nullopt);
  lock.unlock();
  retryTime_ = now + kHoldInterval;
  take(std::move(offer));
}

void Pipeline::record(Answer answer) {
  chargeCollapse(answer.outcome, caller_, gate_);
  {
    const std::lock_guard lock(mutex_);
    --undecidedCount_;
    if (isFailure(answer.outcome.status())) {
      failure_.Update(answer.outcome.status());
    } else if (failure_.ok()) {
      answers_.push_back(std::move(answer));
    }
  }
  wake();
}

absl::Status Pipeline::step() {
  subscription_.open(*this);
  retryHeld();
  std::unique_lock lock(mutex_);
  if (!answers_.empty()) {
    if (canSend()) {
      std::vector<Answer> answers = std::exchange(answers_, {});
      lock.unlock();
      send(std::move(answers));
    }
    return absl::OkStatus();
  }
  if (!failure_.ok()) {
    return failure_;
  }
  if (closeStatus_ && undecidedCount_ == 0) {
    end(*closeStatus_);
  }
  return timeline_.checkOpen();
}

}  // namespace voxelforge::server
