#include "server/authority/turns.h"

#include <absl/hash/hash.h>

#include <algorithm>
#include <cmath>

#include "server/authority/admission.h"

namespace voxelforge::server {
namespace {

constexpr std::size_t kMaxBatchRequests = 512;
/// Each request is compared with the brushes before it in its batch.
constexpr std::size_t kMaxBatchBrushes = 4096;
constexpr std::size_t kMaxSurveys = 16;

// What admission is taken to cost: for a request or each of its brushes, and for their volume.
constexpr double kBrushSeconds = 50e-6;
constexpr double kVoxelSeconds = 0.2e-6;
/// It costs more in terrain that nothing has sampled lately, and where a batch's edits overlap.
constexpr double kMostOverrun = 4;

constexpr double kShortestTurnSeconds = 1e-3;
constexpr double kLongestTurnSeconds = 50e-3;
/// Another sender may come at any moment, and then waits for the rest of this.
constexpr double kShortTurnsInALoneOne = 8;
/// Nothing shows yet what a new queue's edits cost, and a lone turn that overran would be very
/// long.
constexpr std::size_t kMaxFirstTurnEdits = 16;
constexpr double kTurnsAhead = 4;
/// A batch that is slower still has waited for the store, which is not its senders' doing.
constexpr double kMostSlowdown = 8;

bool goesAlone(const QueuedEdit& edit) {
  return edit.submission.request.ok() && needsOwnBatch(*edit.submission.request);
}

}  // namespace

QueuedEdit::QueuedEdit(Submission waiting) : submission(std::move(waiting)) {
  mayRunLong =
      submission.request.ok() && (core::actionAs<core::Rollback>(*submission.request) != nullptr ||
                                  core::actionAs<core::AddRoute>(*submission.request) != nullptr);
  // A single call has no order to keep, so none need wait behind a rollback that is put off.
  const bool waitsApart = mayRunLong && goesAlone(*this) && !submission.lane;
  const std::string& name = submission.caller.author;
  sender = name.empty() ? absl::HashOf(submission.lane.get(), waitsApart)
                        : absl::HashOf(name, waitsApart);
  if (submission.request.ok() && submission.objection.ok()) {
    for (const core::EditBrush& brush : submission.request->brushes) {
      const core::Vec3d extent = core::brushExtent(brush);
      costSeconds += kBrushSeconds + kVoxelSeconds * extent.x * extent.y * extent.z;
      reaches.push_back(core::brushReach(brush));
    }
  }
  costSeconds = std::max(costSeconds, kBrushSeconds);
}

/// Gives each queue its turn.
class Turns::Batch {
 public:
  Batch(const Turns& turns, const core::WorldView& newest) : turns_(turns), newest_(newest) {
    for (const Queue& queue : turns.queues_) {
      if (const Survey* survey = queue.edits.front().survey.get()) {
        surveys_.push_back(survey);
      }
    }
  }

  bool isFull() const {
    return isClosed_ || edits.size() >= kMaxBatchRequests || brushCount_ >= kMaxBatchBrushes;
  }

  /// Returns whether it took any.
  bool takeTurn(Queue& queue) {
    const std::size_t before = edits.size();
    const std::size_t end = queue.isNew ? before + kMaxFirstTurnEdits : kMaxBatchRequests;
    for (double left = turnSecondsOf(queue.sender);
         !queue.edits.empty() && edits.size() < end && !isFull(); queue.edits.pop_front()) {
      QueuedEdit& edit = queue.edits.front();
      if (edit.survey ? !edit.survey->isDone() : mustRest(edit) || disturbsSurvey(edit)) {
        break;
      }
      if (!edit.survey && edit.costSeconds > left) {
        if (edits.size() == before) {
          startSurvey(edit);
        }
        for (QueuedEdit& taken : std::span(edits).subspan(before)) {
          taken.isInFullTurn = true;
        }
        break;
      }
      if (goesAlone(edit) && !edits.empty()) {
        break;
      }
      isClosed_ = goesAlone(edit);
      left -= edit.costSeconds * queue.overrun;
      brushCount_ += edit.reaches.size();
      edits.push_back(std::move(edit));
    }
    return edits.size() > before;
  }

  std::vector<QueuedEdit> edits;
  std::optional<Pacer::Time> firstRestEnd;

 private:
  double turnSecondsOf(std::size_t sender) const {
    return turns_.queues_.size() > 1 || !edits.empty() || turns_.pacer_.hasCompany(sender, now_)
               ? turns_.shortTurnSeconds()
               : turns_.loneTurnSeconds();
  }

  bool mustRest(const QueuedEdit& edit) {
    const Pacer::Time end = turns_.pacer_.restEnd(edit.sender, edit.mayRunLong);
    if (end <= now_) {
      return false;
    }
    firstRestEnd = std::min(end, firstRestEnd.value_or(end));
    return true;
  }

  bool disturbsSurvey(const QueuedEdit& edit) const {
    return std::ranges::any_of(surveys_, [&](const Survey* survey) {
      return std::ranges::any_of(edit.reaches,
                                 [&](const auto& reach) { return survey->isDisturbedBy(reach); });
    });
  }

  /// If it cannot start yet, its queue keeps its place ahead of those that are in its way.
  void startSurvey(QueuedEdit& edit) {
    const auto touches = [&](const QueuedEdit& taken) {
      return std::ranges::find_first_of(edit.reaches, taken.reaches, meets) != edit.reaches.end();
    };
    if (surveys_.size() < kMaxSurveys && std::ranges::none_of(edits, touches)) {
      edit.survey =
          std::make_unique<Survey>(newest_, edit.submission.request->brushes, turns_.onSurveyed_);
      surveys_.push_back(edit.survey.get());
    }
  }

  const Turns& turns_;
  const core::WorldView& newest_;
  const Pacer::Time now_ = Clock::now();
  std::vector<const Survey*> surveys_;
  std::size_t brushCount_ = 0;
  /// By an edit that needs a batch of its own.
  bool isClosed_ = false;
};

bool Turns::add(QueuedEdit edit) {
  const Pacer::Time now = Clock::now();
  pacer_.noteActive(edit.sender, now);
  Queue*& queue = queuesBySender_[edit.sender];
  if (queue == nullptr) {
    queue = &queues_.emplace_back(Queue{edit.sender});
  }
  const double waitingSeconds = static_cast<double>(queue->edits.size()) * edit.costSeconds;
  queue->edits.push_back(std::move(edit));
  ++size_;
  return waitingSeconds < kTurnsAhead * (pacer_.hasCompany(queue->sender, now) ? shortTurnSeconds()
                                                                               : loneTurnSeconds());
}

std::vector<QueuedEdit> Turns::takeBatch(const core::WorldView& newest) {
  Batch batch(*this, newest);
  std::list<Queue> served;
  for (auto next = queues_.begin(); next != queues_.end() && !batch.isFull();) {
    const auto queue = next++;
    if (!batch.takeTurn(*queue)) {
      continue;
    }
    queue->isNew = false;
    if (queue->edits.empty()) {
      queuesBySender_.erase(queue->sender);
      queues_.erase(queue);
    } else {
      served.splice(served.end(), queues_, queue);
    }
  }
  queues_.splice(queues_.end(), served);
  size_ -= batch.edits.size();
  firstRestEnd_ = batch.firstRestEnd;
  return std::move(batch.edits);
}

std::vector<QueuedEdit> Turns::takeAll() {
  std::vector<QueuedEdit> all;
  for (Queue& queue : std::exchange(queues_, {})) {
    std::ranges::move(queue.edits, std::back_inserter(all));
  }
  queuesBySender_.clear();
  size_ = 0;
  return all;
}

void Turns::charge(std::span<const QueuedEdit> batch, double processorSeconds,
                   double clockSeconds) {
  const double slowdown =
      std::clamp(clockSeconds / std::max(processorSeconds, kBrushSeconds), 1.0, kMostSlowdown);
  // What admissions did not take went on committing and publishing. Those that may run long pay for
  // that, if there are any.
  const auto longCount = std::ranges::count_if(batch, &QueuedEdit::mayRunLong);
  const auto payerCount = static_cast<double>(longCount > 0 ? longCount : std::ssize(batch));
  for (const QueuedEdit& edit : batch) {
    processorSeconds -= edit.spentSeconds;
  }
  const Pacer::Time now = Clock::now();
  for (const QueuedEdit& edit : batch) {
    const double common = edit.mayRunLong || longCount == 0 ? processorSeconds / payerCount : 0;
    const double surveyed = edit.survey ? edit.survey->processorSeconds() : 0;
    const double own = (edit.spentSeconds + common) * (edit.isInFullTurn ? slowdown : 1);
    pacer_.charge(edit.sender, own + surveyed, edit.mayRunLong, now);
    if (const auto queue = queuesBySender_.find(edit.sender); queue != queuesBySender_.end()) {
      double& overrun = queue->second->overrun;
      overrun = std::lerp(
          overrun, std::clamp(edit.spentSeconds / edit.costSeconds, 1.0, kMostOverrun), 0.125);
    }
  }
}

double Turns::shortTurnSeconds() const {
  return std::clamp(commitSeconds_, kShortestTurnSeconds, kLongestTurnSeconds);
}

double Turns::loneTurnSeconds() const {
  return std::min(kShortTurnsInALoneOne * shortTurnSeconds(), kLongestTurnSeconds);
}

void Turns::noteCommit(double seconds) {
  // It falls at once and rises slowly, so one slow commit does not lengthen the next turn.
  commitSeconds_ = std::min(seconds, 1.1 * std::max(commitSeconds_, kShortestTurnSeconds));
}

}  // namespace voxelforge::server
