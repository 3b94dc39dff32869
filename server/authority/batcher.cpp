#include "server/authority/batcher.h"

#include <algorithm>

#include "server/authority/admission.h"

namespace voxelforge::server {
namespace {

/// Bounds the wait for the next batch, even if every edit in this one must be measured again.
constexpr std::chrono::milliseconds kMaxBatchCost{12};

bool goesAlone(const QueuedEdit& edit) {
  return edit.submission.request.ok() && needsOwnBatch(*edit.submission.request);
}

bool isRollback(const QueuedEdit& edit) {
  return goesAlone(edit) && core::actionAs<core::Rollback>(*edit.submission.request) != nullptr;
}

}  // namespace

void Batcher::add(QueuedEdit edit) {
  const Flow flow = edit.submission.caller.flow();
  queue_.push(flow, std::move(edit));
}

std::vector<QueuedEdit> Batcher::takeBatch() {
  std::vector<QueuedEdit> batch;
  if (next_) {
    batch.push_back(*std::exchange(next_, std::nullopt));
    return batch;
  }
  // A place is reserved only between batches, so that no edit under way can disturb it.
  startMeasuring();
  batch = takeMeasured();
  for (SteadyClock::duration cost{}; cost < kMaxBatchCost;) {
    auto turn = queue_.take(std::bind_front(&Batcher::isEligible, this));
    if (!turn) {
      break;
    }
    // Charge the least cost now, or one flow would fill the batch. The sequencer charges the rest
    // once it is known.
    queue_.charge(turn->flow, QueuedEdit::kLeastCost);
    QueuedEdit& edit = turn->item;
    if (edit.isLarge()) {
      reservations_.push_back({std::move(edit)});
    } else if (goesAlone(edit) && !batch.empty()) {
      next_ = std::move(edit);
      break;
    } else {
      cost += goesAlone(edit) ? kMaxBatchCost : edit.cost;
      batch.push_back(std::move(edit));
    }
  }
  if (batch.empty()) {
    startMeasuring();
  }
  return batch;
}

std::vector<QueuedEdit> Batcher::takeAll() {
  std::vector<QueuedEdit> edits;
  if (next_) {
    edits.push_back(*std::exchange(next_, std::nullopt));
  }
  for (Reservation& reservation : std::exchange(reservations_, {})) {
    edits.push_back(std::move(reservation.edit));
  }
  while (auto turn = queue_.take()) {
    edits.push_back(std::move(turn->item));
  }
  return edits;
}

void Batcher::startMeasuring() {
  for (Reservation& reservation : reservations_) {
    if (reservation.measuring.valid() || disturbsReservation(reservation.edit)) {
      continue;
    }
    const auto promise = std::make_shared<std::promise<Measurement>>();
    reservation.measuring = promise->get_future();
    const auto job = [this, promise, proposal = reservation.edit.proposal] {
      const core::WorldView view = timeline_.newest().view;
      promise->set_value({proposal, view, timeline_.routesAt(view.sequence()), timeline_.claims()});
      onMeasured_();
    };
    pool_.post(JobClass::bulk, reservation.edit.submission.caller.flow(), job);
  }
}

std::vector<QueuedEdit> Batcher::takeMeasured() {
  std::vector<QueuedEdit> edits;
  for (auto place = reservations_.begin(); place != reservations_.end();) {
    auto& [edit, measuring, isSecondTry] = *place;
    if (!measuring.valid() ||
        measuring.wait_for(std::chrono::seconds(0)) != std::future_status::ready) {
      ++place;
      continue;
    }
    edit.measurement = measuring.get();
    const core::WorldView view = timeline_.newest().view;
    // Another server's edits could invalidate every measurement, so after two tries the edit goes
    // to the sequencer, which measures it itself if need be.
    if (isSecondTry || edit.measurement->holdsIn(view, timeline_.routesAt(view.sequence()))) {
      edits.push_back(std::move(edit));
      place = reservations_.erase(place);
    } else {
      isSecondTry = true;
      ++place;
    }
  }
  return edits;
}

bool Batcher::isEligible(Flow flow, const QueuedEdit& edit) const {
  const auto isOwn = [flow](const Reservation& reservation) {
    return reservation.edit.submission.caller.flow() == flow;
  };
  return std::ranges::none_of(reservations_, isOwn) &&
         (edit.isLarge() || !disturbsReservation(edit));
}

bool Batcher::disturbsReservation(const QueuedEdit& edit) const {
  return std::ranges::any_of(reservations_, [&](const Reservation& reservation) {
    if (!reservation.measuring.valid()) {
      return false;
    }
    return edit.proposal ? reservation.edit.proposal->mayRead(*edit.proposal)
                         : reservation.isSecondTry && isRollback(edit);
  });
}

}  // namespace voxelforge::server
