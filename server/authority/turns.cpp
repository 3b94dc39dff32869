#include "server/authority/turns.h"

#include <absl/hash/hash.h>

#include <algorithm>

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

constexpr double kShortestTurnSeconds = 0.4e-3;
constexpr double kLongestTurnSeconds = 50e-3;
/// Turns stay short for this long after the sender has changed.
constexpr std::chrono::seconds kSharingTime{2};

bool goesAlone(const QueuedEdit& edit) {
  return edit.submission.request.ok() && needsOwnBatch(*edit.submission.request);
}

}  // namespace

QueuedEdit::QueuedEdit(Submission waiting) : submission(std::move(waiting)) {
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
  Batch(const Turns& turns, const core::WorldView& newest)
      : turns_(turns), newest_(newest), turnSeconds_(turns.turnSeconds()) {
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
  bool takeTurn(std::deque<QueuedEdit>& queue) {
    const std::size_t before = edits.size();
    for (double left = turnSeconds_; !queue.empty() && !isFull(); queue.pop_front()) {
      QueuedEdit& edit = queue.front();
      if (edit.survey ? !edit.survey->isDone() : disturbsSurvey(edit)) {
        break;
      }
      if (!edit.survey && edit.costSeconds > left) {
        if (edits.size() == before) {
          startSurvey(edit);
        }
        break;
      }
      isClosed_ = goesAlone(edit);
      if (isClosed_ && !edits.empty()) {
        break;
      }
      left -= edit.costSeconds;
      brushCount_ += edit.reaches.size();
      edits.push_back(std::move(edit));
    }
    return edits.size() > before;
  }

  std::vector<QueuedEdit> edits;

 private:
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
  const double turnSeconds_;
  std::vector<const Survey*> surveys_;
  std::size_t brushCount_ = 0;
  /// By an edit that needs a batch of its own: this one or the next.
  bool isClosed_ = false;
};

void Turns::add(QueuedEdit edit) {
  const std::string& name = edit.submission.caller.author;
  const Sender sender{name, name.empty() ? edit.submission.lane.get() : nullptr};
  // Only a hash is kept, as the name may have to be forgotten.
  const std::size_t hash = absl::Hash<Sender>()(sender);
  if (std::exchange(lastSenderHash_, hash).value_or(hash) != hash) {
    sharedUntil_ = Clock::now() + kSharingTime;
  }
  Queue*& queue = queuesBySender_[sender];
  if (queue == nullptr) {
    queue = &queues_.emplace_back(Queue{sender});
  }
  queue->edits.push_back(std::move(edit));
  ++size_;
}

std::vector<QueuedEdit> Turns::takeBatch(const core::WorldView& newest) {
  Batch batch(*this, newest);
  std::list<Queue> served;
  for (auto next = queues_.begin(); next != queues_.end() && !batch.isFull();) {
    const auto queue = next++;
    if (!batch.takeTurn(queue->edits)) {
      continue;
    }
    if (queue->edits.empty()) {
      queuesBySender_.erase(queue->sender);
      queues_.erase(queue);
    } else {
      served.splice(served.end(), queues_, queue);
    }
  }
  queues_.splice(queues_.end(), served);
  size_ -= batch.edits.size();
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

void Turns::noteCommit(double seconds) {
  // It falls at once and rises slowly, so one slow commit does not lengthen the next turn.
  commitSeconds_ = std::min(seconds, 1.1 * std::max(commitSeconds_, kShortestTurnSeconds));
}

double Turns::turnSeconds() const {
  const bool isShared = queues_.size() > 1 || Clock::now() < sharedUntil_;
  return isShared ? std::clamp(commitSeconds_, kShortestTurnSeconds, kLongestTurnSeconds)
                  : kLongestTurnSeconds;
}

}  // namespace voxelforge::server
