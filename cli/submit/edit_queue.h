// The edits of a command, from when they are read until their answers are printed.
#pragma once

#include <condition_variable>
#include <cstdint>
#include <deque>
#include <mutex>
#include <optional>
#include <stop_token>
#include <string>

#include "cli/edit_files/renumbering.h"
#include "voxelforge/client/connection.h"

namespace voxelforge::cli {

struct QueuedEdit {
  /// If the edit has a fault, only the request id is used, and it may be empty.
  VoxelForgeCore::EditRequest request;
  /// Where it came from, for messages.
  std::string place;
  /// Its sequence in the log that it was exported from.
  std::optional<std::uint64_t> sourceSequence;
  /// Why it is not to be sent, with its place.
  std::optional<std::string> fault;
};

/// Prints one JSON line for each edit, in the order in which they were added. Thread-safe.
class EditQueue {
 public:
  // For the thread that reads the input.

  /// Gives the edit an id if it has none. Waits while the queue is full. False once it is closed.
  bool add(QueuedEdit edit);
  /// Waits for every answer, and then translates sequences of the source log into those that the
  /// same edits got on the server. Edits that were not accepted are left out.
  VoxelForgeCore::SequenceSet sequencesOf(const VoxelForgeCore::SequenceSet& source);
  void endInput();

  // For a stream.

  /// Starts again at the first edit that has no answer.
  void rewind();
  /// Waits for the next edit to send. Empty after the last, or once stopped.
  std::optional<VoxelForgeCore::EditRequest> takeNext(const std::stop_token& stop);
  /// Takes the answer to the first edit that has none.
  void answer(const absl::StatusOr<client::Receipt>& receipt);

  /// Gives up on the edits that have no answer, and gives the place of the first.
  std::optional<std::string> close();

  bool isEmpty() const;
  /// The input has ended, and all of it is answered.
  bool isDone() const;
  bool anyRefused() const;

 private:
  void popFront();
  void printFaults();

  mutable std::mutex mutex_;
  std::condition_variable_any changed_;
  std::deque<QueuedEdit> edits_;
  /// How many of the queued edits the current stream has sent or skipped.
  std::size_t takenCount_ = 0;
  Renumbering renumbering_;
  bool anyRefused_ = false;
  bool hasInputEnded_ = false;
  bool isClosed_ = false;
};

}  // namespace voxelforge::cli
