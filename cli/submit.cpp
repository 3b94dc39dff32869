// One thread reads the input and writes to the server, while the caller's prints the answers.
#include "cli/submit.h"

#include <deque>
#include <future>
#include <mutex>
#include <thread>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "cli/edit_file.h"
#include "cli/io.h"
#include "cli/server_connection.h"

namespace voxelforge::cli {
namespace {

using VoxelForgeCore::LogLine;
using Json = nlohmann::ordered_json;

struct Entry {
  /// Null for a malformed entry that shows none.
  Json requestId;
  std::string place;
  /// Why it was not sent, with its place.
  std::optional<std::string> fault;
};

Json requestIdIn(const std::string& text) {
  const auto json = nlohmann::json::parse(text, nullptr, /*allow_exceptions=*/false,
                                          /*ignore_comments=*/true);
  const auto id = json.find("request_id");
  return id != json.end() && id->is_string() ? Json(id->get<std::string>()) : Json();
}

void printAnswer(const Entry& entry, const char* field, Json value) {
  const Json line{{"request_id", entry.requestId}, {field, std::move(value)}};
  print(line.dump(-1, ' ', false, Json::error_handler_t::replace) + "\n");
  flushOutput();
}

/// Prints one line for each entry, in the order of the input. Thread-safe.
class Answers {
 public:
  /// False once the server is gone.
  bool expect(Entry entry) {
    const std::lock_guard lock(mutex_);
    if (!isClosed_) {
      waiting_.push_back(std::move(entry));
      printFaults();
    }
    return !isClosed_;
  }

  void answer(const absl::StatusOr<client::Receipt>& receipt) {
    const std::lock_guard lock(mutex_);
    if (waiting_.empty()) {
      throw Failure("the server answered an edit that was never sent");
    }
    Entry& entry = waiting_.front();
    if (receipt.ok()) {
      printAnswer(entry, "sequence", receipt->cursor.sequence);
      waiting_.pop_front();
    } else {
      entry.fault = entry.place + ": " + std::string(receipt.status().message());
    }
    printFaults();
  }

  /// Ends the entries that have no answer, and gives the place of the first.
  std::optional<std::string> close() {
    const std::lock_guard lock(mutex_);
    isClosed_ = true;
    for (const Entry& entry : waiting_) {
      printAnswer(entry, "error",
                  entry.fault.value_or(entry.place + ": no answer; it may or may not be applied"));
    }
    return waiting_.empty() ? std::nullopt : std::optional(waiting_.front().place);
  }

  bool anyRefused() {
    const std::lock_guard lock(mutex_);
    return anyRefused_;
  }

 private:
  void printFaults() {
    for (; !waiting_.empty() && waiting_.front().fault; waiting_.pop_front()) {
      anyRefused_ = true;
      printAnswer(waiting_.front(), "error", *waiting_.front().fault);
      printNote(*waiting_.front().fault);
    }
  }

  std::mutex mutex_;
  std::deque<Entry> waiting_;
  bool anyRefused_ = false;
  bool isClosed_ = false;
};

/// Shared with the sending thread, which cannot be interrupted while it waits for input.
struct Submission {
  explicit Submission(const std::string& path) : file(path) {}

  void send(const std::function<void(LogLine&)>& beforeEach) {
    while (true) {
      std::optional<LogLine> line;
      try {
        line = file.next();
        if (!line) {
          return;
        }
        if (beforeEach) {
          beforeEach(*line);
        }
      } catch (const Failure& failure) {
        if (!answers.expect({requestIdIn(file.text()), file.place(), failure.what()})) {
          return;
        }
        continue;
      }
      VoxelForgeCore::EditRequest& request = line->request;
      if (request.requestId.empty()) {
        request.requestId = client::newRequestId();
      }
      if (!answers.expect({request.requestId, file.place()}) ||
          !whileOpen([&] { return stream->write(request); })) {
        return;
      }
    }
  }

  /// Makes a call on the stream's writing side, unless the stream has ended.
  bool whileOpen(const std::function<bool()>& write) {
    const std::lock_guard lock(writing);
    return stream != nullptr && write();
  }

  absl::Status finish() {
    const std::lock_guard lock(writing);
    return std::exchange(stream, nullptr)->finish();
  }

  EditFile file;
  Answers answers;
  std::mutex writing;
  std::unique_ptr<client::EditStream> stream;
};

}  // namespace

int submitFile(const Arguments& arguments, const std::string& path,
               std::function<void(LogLine&)> beforeEach) {
  const auto job = std::make_shared<Submission>(path);
  const ServerConnection server(arguments);
  job->stream = server.calls().submitEdits(server.world().identity.worldId);

  std::packaged_task<void()> sender(
      [job, beforeEach = std::move(beforeEach)] { job->send(beforeEach); });
  std::future<void> sent = sender.get_future();
  std::thread([job, sender = std::move(sender)]() mutable {
    sender();
    job->whileOpen([&] {
      job->stream->closeWrites();
      return true;
    });
  }).detach();

  while (const std::optional<client::EditAnswer> answer = job->stream->read()) {
    job->answers.answer(answer->receipt);
  }
  absl::Status status = job->finish();
  const std::optional<std::string> unanswered = job->answers.close();
  // A sender that is not waiting for input returns at its next entry.
  if (sent.wait_for(std::chrono::milliseconds(200)) == std::future_status::ready) {
    sent.get();
  } else {
    status.Update(absl::UnavailableError("it ended the stream"));
  }
  if (unanswered) {
    throw Failure(fmt::format(
        "{}; the edits from {} on may or may not be applied, and those with a request_id are safe "
        "to send again",
        server.describe(status), *unanswered));
  }
  if (!status.ok()) {
    throw Failure(server.describe(status));
  }
  return job->answers.anyRefused() ? kExitFailure : kExitSuccess;
}

}  // namespace voxelforge::cli
