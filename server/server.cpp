#include "server/server.h"

#include <spdlog/spdlog.h>
#include <sys/resource.h>

#include <algorithm>
#include <atomic>
#include <mutex>

#include "server/access/tokens.h"
#include "server/authority/uploads.h"
#include "server/backend/backend.h"
#include "server/base/checks.h"
#include "server/base/stopwatch.h"
#include "server/healing/healer.h"
#include "server/http/http_server.h"
#include "server/log/data_directory.h"
#include "server/log/first_world.h"
#include "server/log/memory_store.h"
#include "server/log/postgres_store.h"
#include "server/log/store_location.h"
#include "server/log/stored_world.h"
#include "server/rpc/rpc_server.h"

namespace voxelforge::server {
namespace {

absl::StatusOr<Address> listenAddress(const std::string& text, const ServerOptions& options) {
  absl::StatusOr<Address> address = Address::parse(text);
  if (!address.ok() || address->isLoopback()) {
    return address;
  }
  if (options.secrets.empty() && !options.noAuth) {
    return absl::FailedPreconditionError(
        text +
        " is open to other machines, and with no secret every caller is an admin. Give "
        "--secret-file, or --no-auth to allow that");
  }
  if (options.secrets.empty()) {
    spdlog::warn("{} is open to other machines, and every caller is an admin", text);
  } else if (!options.tls && !options.isBehindTlsProxy) {
    return absl::FailedPreconditionError(
        text +
        " is open to other machines, and without TLS tokens can be overheard. Give --tls-cert and "
        "--tls-key, or --behind-tls-proxy if TLS ends in front of this server");
  }
  return address;
}

using WorldFile = std::optional<core::ResolvedWorldSnapshot>;

absl::Status checkAccess(const WorldFile& file, const ServerOptions& options) {
  absl::Status status = checkSecrets(options.secrets);
  for (const LimitSetting& setting : limitSettings()) {
    status.Update(
        checkRange(setting.name, options.limits.*setting.value, setting.lowest, setting.highest));
  }
  if (file) {
    status.Update(checkDefaultView(*file, options.limits.viewRadius));
  }
  return status;
}

absl::Status checkHealing(const ServerOptions& options) {
  if (options.healAfter && options.healAfter->count() <= 0) {
    return absl::InvalidArgumentError("heal-after: must be more than zero");
  }
  if (options.healAfter && options.database) {
    return absl::FailedPreconditionError(
        "--heal-after cannot be used with --database: a server does not know the viewers of the "
        "others that may share it, and could heal the ground around them. Use --data, or have your "
        "game send heal brushes");
  }
  return absl::OkStatus();
}

bool refusesForwarded(const ServerOptions& options) {
  return options.secrets.empty() && !options.noAuth;
}

struct ConnectionLimits {
  ListenerLimits grpc;
  ListenerLimits http;
};

/// Lowers the connection limits until they fit the process's limit on open files, with some
/// descriptors left for the store.
ConnectionLimits connectionLimits(const Limits& limits) {
  constexpr std::size_t kMostUnauthenticated = 1024;
  rlimit files{};
  getrlimit(RLIMIT_NOFILE, &files);
  const std::size_t spare = files.rlim_cur - std::min<std::size_t>(128, files.rlim_cur / 2);

  // HTTP gets a shorter grace period than gRPC: a health probe is answered at once, whereas TLS and
  // a first call take several round trips.
  const std::size_t httpCount = std::min<std::size_t>(limits.httpConnections, spare / 8);
  const ListenerLimits http{httpCount, httpCount, std::chrono::milliseconds(100)};
  const std::size_t rest = spare - http.descriptorCount();
  const std::size_t unauthenticated = std::min(kMostUnauthenticated, rest / 4);
  const ListenerLimits grpc{
      .connections = std::min<std::size_t>(limits.connections, rest - unauthenticated),
      .unauthenticated = unauthenticated,
      .grace = std::chrono::seconds(1),
      .unauthenticatedBytes = static_cast<std::uint64_t>(limits.unauthenticatedMebibytes) << 20,
      .unreadBytes =
          static_cast<std::uint64_t>(limits.messageBytes + (limits.requestMebibytes << 20) / 8)};
  return {grpc, http};
}

/// Logs a failure once, however long it lasts.
void noteReload(const absl::Status& status, prometheus::Gauge& isFailing) {
  if (!status.ok() && isFailing.Value() == 0) {
    spdlog::error("keeping what was last loaded: {}", std::string(status.message()));
  }
  isFailing.Set(status.ok() ? 0 : 1);
}

void warnIfNotServed(const WorldFile& file, const core::WorldView& served) {
  if (file && file->toJson() != served.snapshot().toJson()) {
    spdlog::warn(
        "the world file differs from the store's world, which is served as it was revised at "
        "sequence {}; to put the file in force, run `voxelforge revise`",
        served.revisedAt());
  }
}

int coreCount(const ServerOptions& options) {
  const auto cores = static_cast<int>(std::thread::hardware_concurrency());
  return options.workerThreads > 0 ? options.workerThreads : std::max(1, cores);
}

}  // namespace

/// The members are declared in the order in which they start.
struct Server::Parts {
  absl::Status startHttp(const ServerOptions& options);
  /// Each gives the snapshot that the log starts from.
  absl::StatusOr<core::ResolvedWorldSnapshot> openMemoryStore(const WorldFile& file,
                                                              const ServerOptions& options);
  absl::StatusOr<core::ResolvedWorldSnapshot> openStore(const WorldFile& file,
                                                        const ServerOptions& options);
  absl::Status loadLog(const core::ResolvedWorldSnapshot& snapshot, const ServerOptions& options);
  absl::Status startServing(const Address& address, const ServerOptions& options);
  absl::Status authenticate(const std::string& authorization) const;
  /// Why no edit can be taken, or OK.
  absl::Status storeStatus() const;
  absl::Status readiness() const;
  void countRoutes();
  /// Updates the gauges that nothing else maintains, and gives the text of every metric.
  std::string scrape(bool sharesStore);

  Metrics metrics;
  std::unique_ptr<TlsIdentity> tls;
  std::unique_ptr<HttpServer> http;
  std::unique_ptr<DataDirectory> directory;
  std::unique_ptr<LogStore> store;
  std::unique_ptr<Backend> backend;
  std::optional<Eraser> eraser;
  std::unique_ptr<RpcServer> rpc;
  std::shared_ptr<Healer> healer;

  std::string grpcAddress;
  std::string httpAddress;
  std::atomic<bool> hasStarted = false;
  std::once_flag stopOnce;
};

absl::Status Server::Parts::startHttp(const ServerOptions& options) {
  const absl::StatusOr<Address> address = listenAddress(*options.httpAddress, options);
  if (!address.ok()) {
    return address.status();
  }
  const HttpOptions httpOptions{
      .address = *address,
      .connections = connectionLimits(options.limits).http,
      .requestTime = std::chrono::seconds(options.limits.requestSeconds),
      .tls = tls.get(),
      .checksTokens = !options.secrets.empty(),
      .refusesForwarded = refusesForwarded(options),
      .maxMessageBytes = static_cast<std::size_t>(options.limits.messageBytes),
      .console = options.console,
      .readiness = std::bind_front(&Parts::readiness, this),
      .scrape = std::bind_front(&Parts::scrape, this, options.database.has_value()),
      .authenticate = std::bind_front(&Parts::authenticate, this)};
  absl::StatusOr<std::unique_ptr<HttpServer>> started =
      HttpServer::start(httpOptions, metrics.droppedHttpConnections);
  if (!started.ok()) {
    return started.status();
  }
  http = *std::move(started);
  httpAddress = http->address().text();
  return absl::OkStatus();
}

absl::StatusOr<core::ResolvedWorldSnapshot> Server::Parts::openMemoryStore(
    const WorldFile& file, const ServerOptions& options) {
  if (!file) {
    return absl::InvalidArgumentError("a server with no store needs a world file");
  }
  store = makeMemoryStore({randomWorldId(), file->fingerprint()});
  const std::unique_ptr<LogBatch> batch = store->beginBatch().value();
  absl::Status status = options.fillLog ? options.fillLog(*batch) : absl::OkStatus();
  if (status.ok()) {
    status = batch->commit();
  }
  return status.ok() ? absl::StatusOr<core::ResolvedWorldSnapshot>(*file) : status;
}

absl::StatusOr<core::ResolvedWorldSnapshot> Server::Parts::openStore(const WorldFile& file,
                                                                     const ServerOptions& options) {
  if (!options.dataDirectory && !options.database) {
    return openMemoryStore(file, options);
  }
  if (!options.database) {
    absl::StatusOr<std::unique_ptr<DataDirectory>> locked =
        DataDirectory::lock(*options.dataDirectory);
    if (!locked.ok()) {
      return locked.status();
    }
    directory = *std::move(locked);
  }
  const StoreLocation location =
      directory ? StoreLocation(*options.dataDirectory) : StoreLocation(*options.database);
  bool isOutdated = false;
  absl::StatusOr<core::ResolvedWorldSnapshot> first;
  {
    const absl::StatusOr<StoreSource> source = readStore(location);
    isOutdated = source.ok() && source->isOutdated;
    first = firstWorldOf(source, describeStore(location), file);
  }
  if (!first.ok()) {
    return first;
  }
  // The SQLite store also runs inside games, so it has no log of its own to say this in.
  if (directory && isOutdated) {
    spdlog::info("upgrading the store to version {}", kSchemaVersion);
  }
  absl::StatusOr<std::unique_ptr<LogStore>> opened =
      directory ? directory->openStore(*first)
                : openPostgresStore(*options.database, *first, randomWorldId());
  if (!opened.ok()) {
    return opened.status();
  }
  store = *std::move(opened);
  return first;
}

absl::Status Server::Parts::loadLog(const core::ResolvedWorldSnapshot& snapshot,
                                    const ServerOptions& options) {
  spdlog::info("loading the log");
  metrics.historyCacheLimitBytes.Set(static_cast<double>(options.historyCacheBytes));
  const Stopwatch stopwatch;
  const BackendOptions backendOptions{.coreCount = coreCount(options),
                                      .tileCacheBytes = options.tileCacheBytes,
                                      .historyCacheBytes = options.historyCacheBytes,
                                      .secrets = options.secrets,
                                      .limits = options.limits,
                                      .clock = options.clock ? options.clock : nowMicroseconds};
  absl::StatusOr<std::unique_ptr<Backend>> started =
      Backend::start(*store, snapshot, backendOptions, metrics);
  if (const absl::Status& status = started.status(); !status.ok()) {
    if (options.database) {
      return locatedAt(options.database->describe(), status);
    }
    return directory ? directory->located(status) : status;
  }
  backend = *std::move(started);
  spdlog::info("loaded world {} with {} edits in {:.2f} s",
               core::formatHash(store->identity().worldId), backend->timeline->head().sequence,
               stopwatch.seconds());
  return checkDefaultView(backend->timeline->newest().view.snapshot(), options.limits.viewRadius);
}

absl::Status Server::Parts::startServing(const Address& address, const ServerOptions& options) {
  eraser.emplace(*store, *backend->timeline, backend->sequencer);

  const ListenerLimits connections = connectionLimits(options.limits).grpc;
  if (std::cmp_less(connections.connections, options.limits.connections)) {
    spdlog::info("the limit on open files leaves room for {} connections", connections.connections);
  }
  absl::StatusOr<std::unique_ptr<RpcServer>> started =
      RpcServer::start({address, connections, tls.get(), refusesForwarded(options)},
                       {*backend->timeline, backend->sequencer, backend->cache, backend->pool,
                        metrics, *backend->gate, backend->routes, *eraser, backend->collapses});
  if (!started.ok()) {
    return started.status();
  }
  rpc = *std::move(started);
  grpcAddress = rpc->listener().address().text();
  if (http) {
    http->gateway().connect(rpc->inProcessChannel());
  }
  if (options.healAfter) {
    healer = std::make_shared<Healer>(
        backend->pool, *backend->timeline, backend->sequencer, metrics,
        HealingOptions{*options.healAfter, options.clock ? options.clock : nowMicroseconds});
    healer->wake();
  }
  hasStarted = true;
  return absl::OkStatus();
}

absl::Status Server::Parts::authenticate(const std::string& authorization) const {
  return hasStarted ? backend->gate->admit(authorization).status() : storeStatus();
}

absl::Status Server::Parts::storeStatus() const {
  if (!hasStarted) {
    return absl::UnavailableError("the server is loading its log");
  }
  absl::Status status = backend->timeline->checkOpen();
  status.Update(backend->sequencer.storeStatus());
  return status;
}

absl::Status Server::Parts::readiness() const {
  const absl::Status status = storeStatus();
  return status.ok() ? rpc->listener().checkRoom() : status;
}

void Server::Parts::countRoutes() {
  const absl::StatusOr<RouteReport> report = backend->routes.report({});
  // The last counts stand while the store cannot give the terrain under a route.
  if (report.ok()) {
    const auto walkableCount = std::ranges::count_if(
        *report->audits, [](const core::AuditedRoute& route) { return route.audit.passed(); });
    metrics.walkableRoutes.Set(static_cast<double>(walkableCount));
    metrics.brokenRoutes.Set(static_cast<double>(std::ssize(*report->audits) - walkableCount));
  }
}

std::string Server::Parts::scrape(bool sharesStore) {
  metrics.storeUp.Set(storeStatus().ok() ? 1 : 0);
  metrics.certificateExpirySeconds.Set(tls ? static_cast<double>(tls->expirySeconds()) : 0);
  if (hasStarted) {
    metrics.grpcConnections.Set(static_cast<double>(rpc->listener().connectionCount()));
    metrics.lagSeconds.Set(sharesStore ? backend->sequencer.lagSeconds() : 0);
    metrics.waitingEdits.Set(static_cast<double>(backend->sequencer.waitingCount()));
    metrics.waitingJobs.Set(static_cast<double>(backend->pool.backlog()));
    metrics.unansweredCalls.Set(static_cast<double>(backend->gate->accounts().callCount()));
    metrics.noteHistory(backend->timeline->newest().view);
    countRoutes();
  }
  return metrics.text();
}

absl::StatusOr<std::unique_ptr<Server>> Server::start(const WorldFile& file,
                                                      const ServerOptions& options) {
  auto parts = std::make_unique<Parts>();
  const absl::StatusOr<Address> address = listenAddress(options.grpcAddress, options);
  absl::Status status = address.status();
  status.Update(checkAccess(file, options));
  status.Update(checkHealing(options));
  if (options.tls) {
    parts->tls = std::make_unique<TlsIdentity>(*options.tls);
    status.Update(parts->tls->reload());
  }
  // HTTP comes first, so that probes are answered while a long log loads.
  if (status.ok() && options.httpAddress) {
    status = parts->startHttp(options);
  }
  if (status.ok()) {
    const absl::StatusOr<core::ResolvedWorldSnapshot> first = parts->openStore(file, options);
    status = first.ok() ? parts->loadLog(*first, options) : first.status();
  }
  if (status.ok()) {
    warnIfNotServed(file, parts->backend->timeline->newest().view);
    status = parts->startServing(*address, options);
  }
  if (!status.ok()) {
    return status;
  }
  return std::unique_ptr<Server>(new Server(std::move(parts)));
}

Server::Server(std::unique_ptr<Parts> parts) : parts_(std::move(parts)) {}

Server::~Server() { stop(); }

const std::string& Server::grpcAddress() const { return parts_->grpcAddress; }

const std::string& Server::httpAddress() const { return parts_->httpAddress; }

std::string Server::consoleUrl() const { return parts_->http ? parts_->http->url() : ""; }

core::WorldIdentity Server::identity() const { return parts_->store->identity(); }

core::LogCursor Server::head() const { return parts_->backend->timeline->head(); }

core::ResolvedWorldSnapshot Server::snapshot() const {
  return parts_->backend->timeline->newest().view.snapshot();
}

absl::Status Server::revise(const core::ResolvedWorldSnapshot& next, std::string reason) {
  return parts_->backend->revise(next, std::move(reason));
}

void Server::showWorldError(std::string text) {
  if (parts_->http) {
    parts_->http->gateway().showWorldError(std::move(text));
  }
}

void Server::reloadCertificate() {
  if (parts_->tls) {
    noteReload(parts_->tls->reload(), parts_->metrics.certificateReloadFailing);
  }
}

void Server::reloadSecrets(absl::StatusOr<std::vector<std::string>> secrets) {
  absl::Status status = secrets.ok() ? checkSecrets(*secrets) : secrets.status();
  if (status.ok() && secrets->empty()) {
    status = absl::InvalidArgumentError("there is no secret");
  }
  if (status.ok()) {
    parts_->backend->gate->setSecrets(*std::move(secrets));
  }
  noteReload(status, parts_->metrics.secretsReloadFailing);
}

void Server::stop() {
  std::call_once(parts_->stopOnce, [&parts = *parts_] {
    // Edits are answered before their streams end, and streams need the pool in order to end.
    parts.backend->close();
    parts.http.reset();
    parts.rpc.reset();
    parts.backend->pool.stop();
  });
}

}  // namespace voxelforge::server
