// Joins the SDK's Connection to the server's feeds, as the gRPC services do.
#include <deque>
#include <functional>
#include <utility>

#include "server/authority/pipeline.h"
#include "server/history/watcher.h"
#include "server/tiles/viewer.h"
#include "tests/client_sdk/simulation/cluster.h"

namespace voxelforge::test {
namespace {

using namespace VoxelForgeCore;
using namespace client;

absl::Status brokenError() { return absl::UnavailableError("the connection broke"); }

/// One stream of a feed. One thread may call `carry` while another reads.
template <typename FeedType, typename Message>
class Wire final : public server::Outlet<Message> {
 public:
  template <typename... Arguments>
  Wire(const Route& route, const std::stop_token& stop, Arguments&&... arguments)
      : route_(route),
        onCut_(route.cut, [this] { broken_.request_stop(); }),
        onStop_(stop, [this] { broken_.request_stop(); }),
        feed_(std::make_shared<FeedType>(route.node->rig.pool, *this,
                                         std::forward<Arguments>(arguments)...)) {
    feed_->wake();
  }

  ~Wire() {
    feed_->end(absl::CancelledError());
    while (take({})) {
    }
  }

  FeedType& feed() { return *feed_; }

  bool carry(Traffic traffic) {
    if (!route_.network->carry(traffic, broken_.get_token())) {
      broken_.request_stop();
    }
    return !broken_.stop_requested();
  }

  std::optional<Message> next(Traffic traffic) {
    std::optional<Message> message = take(broken_.get_token());
    if (message && carry(traffic)) {
      return message;
    }
    broken_.request_stop();
    return std::nullopt;
  }

  absl::Status status() {
    const std::lock_guard lock(mutex_);
    return status_.value_or(brokenError());
  }

 private:
  std::optional<Message> take(const std::stop_token& stop) {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, stop, [&] { return message_ || status_; });
    std::optional<Message> message = std::exchange(message_, std::nullopt);
    lock.unlock();
    if (message) {
      feed_->sent();
    }
    return message;
  }

  void send(Message message) override {
    const std::lock_guard lock(mutex_);
    message_ = std::move(message);
    changed_.notify_all();
  }

  void finish(const absl::Status& status) override {
    const std::lock_guard lock(mutex_);
    status_ = status;
    changed_.notify_all();
  }

  const Route route_;
  std::stop_source broken_;
  const std::stop_callback<std::function<void()>> onCut_;
  const std::stop_callback<std::function<void()>> onStop_;
  std::mutex mutex_;
  std::condition_variable_any changed_;
  std::optional<Message> message_;
  std::optional<absl::Status> status_;
  const std::shared_ptr<FeedType> feed_;
};

class LogReader final : public Reader<LogBatch> {
 public:
  LogReader(const Route& route, const LogCursor& start, const std::stop_token& stop)
      : wire_(route, stop, route.node->rig.timeline, start) {}

  std::optional<LogBatch> read() override {
    const std::optional<server::WatchMessage> message = wire_.next(Traffic::log);
    return message ? std::optional(LogBatch{entriesOf(message->page), message->caughtUp})
                   : std::nullopt;
  }

  absl::Status finish() override { return wire_.status(); }

 private:
  Wire<server::Watcher, server::WatchMessage> wire_;
};

class Edits final : public EditStream {
 public:
  Edits(const Route& route, const std::stop_token& stop)
      : wire_(route, stop, *route.node->rig.sequencer, route.node->rig.timeline, *route.node->gate,
              server::Caller::admin()) {}

  bool write(const EditRequest& request) override {
    if (!wire_.carry(Traffic::edit)) {
      return false;
    }
    wire_.feed().submit(request.requestId, request);  // No rate holds an admin back.
    return true;
  }

  void closeWrites() override { wire_.feed().close(absl::OkStatus()); }

  std::optional<EditAnswer> read() override {
    if (unread_.empty()) {
      const auto answers = wire_.next(Traffic::answer).value_or(std::vector<server::Answer>());
      unread_.assign(answers.begin(), answers.end());
    }
    if (unread_.empty()) {
      return std::nullopt;
    }
    const auto [requestId, outcome] = unread_.front();
    unread_.pop_front();
    if (!outcome.ok()) {
      return EditAnswer{requestId, outcome.status()};
    }
    const LogEntry& entry = *outcome->entry;
    return EditAnswer{requestId,
                      Receipt{server::cursorAfter(entry), outcome->duplicate, entry.yields}};
  }

  absl::Status finish() override { return wire_.status(); }

 private:
  Wire<server::Pipeline, std::vector<server::Answer>> wire_;
  std::deque<server::Answer> unread_;
};

class Views final : public ViewStream {
 public:
  Views(const Route& route, const ViewStart& start, const std::stop_token& stop)
      : wire_(route, stop, route.node->rig.timeline, *route.node->rig.cache),
        palette_(start.palette) {
    EXPECT_EQ(wire_.feed().start({start.encoding, start.held, start.cursor}), absl::OkStatus());
  }

  bool write(const NumberedView& wanted) override {
    const View& view = wanted.view;
    const StreamingSettings settings{view.lodCount.value(), view.radius.value_or(kMinViewRadius)};
    return wire_.carry(Traffic::view) &&
           wire_.feed().request({wanted.number, view.viewpointsVoxels, settings}).ok();
  }

  void closeWrites() override { wire_.feed().close(); }

  std::optional<ViewBatch> read() override {
    const std::optional<server::ViewMessage> message = wire_.next(Traffic::view);
    if (!message) {
      return std::nullopt;
    }
    ViewBatch batch;
    for (const server::GroupPart& part : message->parts) {
      batch.cursor = part.cursor;
      batch.groups.push_back(groupOf(part));
    }
    if (const auto& complete = message->complete) {
      batch.cursor = complete->cursor;
      batch.complete = {complete->cursor.sequence, complete->requestNumber};
    }
    return batch;
  }

  absl::Status finish() override { return wire_.status(); }

 private:
  TileGroup groupOf(const server::GroupPart& part) const {
    EXPECT_FALSE(part.continued) << "these views are too small to fill a message";
    TileGroup group{part.cursor.sequence, {}, part.removed, part.seams};
    for (const auto& [key, seams, encoded] : part.tiles) {
      std::string error;
      group.tiles.push_back({encoded->hash == 0
                                 ? TileMesh{.key = key}
                                 : decodeTile(encoded->payload, palette_, error).value(),
                             seams});
    }
    return group;
  }

  Wire<server::Viewer, server::ViewMessage> wire_;
  const Palette palette_;
};

/// A Client opens no stream until `worldInfo` has answered, so those always have a node.
class InProcessConnection final : public Connection {
 public:
  explicit InProcessConnection(Route route) : route_(std::move(route)) {}

  absl::StatusOr<WorldInfo> worldInfo(std::stop_token stop) override {
    if (!answers(stop)) {
      return brokenError();
    }
    const auto [view, head] = timeline().newest();
    return WorldInfo{.features = {"tile.compact"},
                     .identity = timeline().identity(),
                     .head = head,
                     .configuration = view.snapshot().configuration(),
                     .access = {.scopes = {"view", "snapshot", "log"}}};
  }

  absl::Status checkCursor(const LogCursor& cursor, std::stop_token stop) override {
    return answers(stop) ? timeline().checkCursor(cursor) : brokenError();
  }

  absl::StatusOr<ResolvedWorldSnapshot> snapshot(std::stop_token stop) override {
    if (!answers(stop)) {
      return brokenError();
    }
    return timeline().newest().view.snapshot();
  }

  absl::StatusOr<TileHash> tileHash(const TileKey& key, const ReadOptions& read,
                                    std::stop_token stop) override {
    const absl::StatusOr<WorldView> view =
        answers(stop) ? timeline().view({read.atSequence, read.minSequence}) : brokenError();
    if (!view.ok()) {
      return view.status();
    }
    return TileHash{server::tileHash(*view, key), view->sequence()};
  }

  std::unique_ptr<ViewStream> streamView(ViewStart start, std::stop_token stop) override {
    return std::make_unique<Views>(route_, start, stop);
  }

  std::unique_ptr<Reader<LogBatch>> watchEdits(const LogStart& start,
                                               std::stop_token stop) override {
    return std::make_unique<LogReader>(route_, std::get<LogCursor>(start), stop);
  }

  std::unique_ptr<EditStream> submitEdits(std::optional<std::uint64_t>,
                                          std::stop_token stop) override {
    return std::make_unique<Edits>(route_, stop);
  }

  absl::Status setToken(const std::string&) override { return absent_; }
  absl::StatusOr<std::vector<float>> densitiesAt(std::span<const Vec3d>,
                                                 const ReadOptions&) override {
    return absent_;
  }
  absl::StatusOr<std::optional<Vec3d>> firstSolidAlongSegment(const Vec3d&, const Vec3d&, double,
                                                              const ReadOptions&) override {
    return absent_;
  }
  absl::StatusOr<RayAnswer> castRay(const RayQuery&, const ReadOptions&, std::stop_token) override {
    return absent_;
  }
  absl::StatusOr<BoxClassification> classifyBox(const Vec3i&, int, int,
                                                const ReadOptions&) override {
    return absent_;
  }
  absl::StatusOr<SpawnAnswer> findSpawns(const SpawnQuery&, const ReadOptions&,
                                         std::stop_token) override {
    return absent_;
  }
  absl::StatusOr<RouteReport> listRoutes(const ReadOptions&) override { return absent_; }
  std::unique_ptr<Reader<RouteReport>> watchRoutes(std::stop_token) override { return nullptr; }
  absl::StatusOr<TileMesh> tile(const TileKey&, const Palette&, const ReadOptions&) override {
    return absent_;
  }
  absl::StatusOr<HistoryPage> listEdits(const HistoryQuery&, const ReadOptions&) override {
    return absent_;
  }
  absl::StatusOr<RollbackPreview> previewRollback(const EditFilter&, const ReadOptions&,
                                                  std::uint64_t) override {
    return absent_;
  }
  absl::StatusOr<ClaimPage> listClaims(const std::string&,
                                       const std::optional<VoxelBox>&) override {
    return absent_;
  }
  absl::StatusOr<BanPage> listBans(const std::string&) override { return absent_; }
  absl::StatusOr<std::vector<std::string>> findAuthors(const std::string&) override {
    return absent_;
  }
  absl::StatusOr<std::uint64_t> forgetAuthor(const std::string&) override { return absent_; }

 private:
  bool answers(const std::stop_token& stop) const {
    return route_.node && !route_.cut.stop_requested() &&
           route_.network->carry(Traffic::reply, stop);
  }

  const server::Timeline& timeline() const { return route_.node->rig.timeline; }

  const Route route_;
  const absl::Status absent_ = absl::UnimplementedError("no test in this process makes the call");
};

}  // namespace

std::unique_ptr<Connection> connectInProcess(Route route) {
  return std::make_unique<InProcessConnection>(std::move(route));
}

}  // namespace voxelforge::test
