// Turns requests into log entries, each chained by hash to all that came before it.
#include <algorithm>

#include <nlohmann/json.hpp>

#include "VoxelForgeCore/edit_log.h"
#include "VoxelForgeCore/internal/edit_resolution.h"
#include "VoxelForgeCore/internal/log_upkeep.h"
#include "VoxelForgeCore/tile.h"
#include "VoxelForgeCore/world.h"
#include "edit/action.h"
#include "json/reader.h"
#include "math/hash.h"
#include "math/voxel_box.h"

namespace VoxelForgeCore {
namespace {

/// What a link of the chain stands for. Stored chains depend on these numbers.
enum class Link : std::uint64_t { start = 0, playerBrushes = 1, automaticBrushes = 2, action = 3 };

Link linkOf(const EditRequest& request) {
  if (request.action) {
    return Link::action;
  }
  return request.kind == EditKind::player ? Link::playerBrushes : Link::automaticBrushes;
}

std::uint64_t chainAfter(const LogCursor& previous, const LogEntry& entry) {
  std::uint64_t chain = detail::hashWords(previous.chain, linkOf(entry.request), entry.sequence,
                                          entry.timeMicroseconds, entry.digest);
  for (const auto& [material, dug, added] : entry.yields) {
    chain = detail::hashWords(chain, material, dug, added);
  }
  // Adding 256, which is past every material id, keeps the two lists of yields apart in the hash.
  for (const auto& [material, dug, added] : entry.collapseYields) {
    chain = detail::hashWords(chain, 256 + material, dug, added);
  }
  return chain;
}

void checkTerms(const EditTerms& terms) {
  if (terms.power && !(*terms.power >= 0 && *terms.power <= kMaxHardness)) {
    throw detail::InputError("power", "expected a number from 0 to " +
                                          detail::formatNumber(kMaxHardness) + ", found " +
                                          detail::formatNumber(*terms.power));
  }
  for (const auto& [field, caps] :
       {std::pair("max_dug", &terms.maxDug), std::pair("max_added", &terms.maxAdded)}) {
    if (*caps && std::ranges::any_of(**caps, [](const auto& cap) { return cap.second < 0; })) {
      throw detail::InputError(field, "a cap cannot be negative");
    }
  }
}

/// Takes from a logged brush what the server added to a request.
void unresolve(EditBrush& logged, const EditBrush& requested) {
  const auto narrow = [](std::vector<std::uint8_t>& all, const std::vector<std::uint8_t>& asked) {
    std::erase_if(all, [&](std::uint8_t id) { return !std::ranges::binary_search(asked, id); });
  };
  narrow(logged.spare, requested.spare);
  narrow(logged.substitute, requested.substitute);
  logged.stamp = requested.stamp ? logged.stamp : Stamp();
  logged.version = std::max(logged.version, requested.version);
  if (editsScatter(logged) && detail::boxesMeet({logged.a, logged.a}, brushReach(requested))) {
    logged.a = requested.a;
    logged.radius = requested.radius;
  }
}

}  // namespace

void detail::checkText(const std::string& field, const std::string& text, std::size_t maxBytes) {
  if (text.size() > maxBytes) {
    throw InputError(field, "longer than the limit of " + std::to_string(maxBytes) + " bytes");
  }
  if (text.find('\0') != std::string::npos) {
    throw InputError(field, "holds a zero byte");
  }
  // Every reader of a log pays for this, and most text is ASCII.
  if (std::ranges::all_of(text, [](unsigned char byte) { return byte < 0x80; })) {
    return;
  }
  try {
    static_cast<void>(nlohmann::json(text).dump());
  } catch (const nlohmann::json::type_error&) {
    throw InputError(field, "not UTF-8 text");
  }
}

std::optional<EditRequest> normalizeRequest(EditRequest request, std::string& error,
                                            const BrushLimits& limits) {
  return detail::reportErrors(error, [&] {
    detail::checkText("request_id", request.requestId, kMaxNameBytes);
    detail::checkText("author", request.author, kMaxNameBytes);
    detail::checkText("metadata", request.metadata, kMaxMetadataBytes);
    if (request.kind != EditKind::player && request.kind != EditKind::automatic) {
      throw detail::InputError("kind", "expected player or automatic");
    }
    if (request.action) {
      if (!request.brushes.empty()) {
        throw detail::InputError("brushes", "an entry holds brushes or an action, not both");
      }
      if (request.kind != EditKind::player) {
        throw detail::InputError("kind", "only brushes can be automatic");
      }
      if (request.terms != EditTerms()) {
        throw detail::InputError("power, max_dug, max_added, collapse",
                                 "only brushes can have these");
      }
      std::visit([](auto& action) { detail::normalize(action); }, *request.action);
      return std::move(request);
    }
    checkTerms(request.terms);
    std::string refusal;
    std::optional<std::vector<EditBrush>> brushes =
        quantizeBrushes(request.brushes, refusal, limits);
    if (!brushes) {
      throw detail::InputError("", refusal);
    }
    if (request.terms.collapse && withoutCollapse(*brushes).size() < brushes->size()) {
      throw detail::InputError("collapse", "the edit holds what collapsed already");
    }
    request.brushes = *std::move(brushes);
    return std::move(request);
  });
}

bool isResendOf(const EditRequest& logged, const EditRequest& request) {
  if (logged == request) {
    return true;
  }
  EditRequest renewed = logged;
  renewed.terms = request.terms;
  if (withoutCollapse(logged.brushes).size() == request.brushes.size()) {
    renewed.brushes.resize(request.brushes.size());
  }
  for (std::size_t index = 0; index < std::min(logged.brushes.size(), request.brushes.size());
       ++index) {
    unresolve(renewed.brushes[index], request.brushes[index]);
  }
  std::string ignored;
  return normalizeRequest(std::move(renewed), ignored) == request;
}

std::optional<EditRequest> resolveRequest(const WorldView& view, EditRequest request,
                                          std::string& error) {
  if (request.action) {
    return request;
  }
  Resolution resolution = resolveEdit(view, request.brushes, std::exchange(request.terms, {}),
                                      {.trustsAnchors = true, .needsYields = false});
  if (resolution.fault != Resolution::Fault::none) {
    error = resolution.error;
    return std::nullopt;
  }
  request.brushes = std::move(resolution.brushes);
  return request;
}

std::uint64_t entryDigest(std::uint64_t sequence, const EditRequest& request) {
  const auto digestOf = [&](const auto& action) { return detail::digestOf(sequence, action); };
  return request.action ? std::visit(digestOf, *request.action)
                        : transactionDigest(sequence, request.brushes);
}

LogCursor logStart(const WorldIdentity& identity) {
  return {0, detail::hashWords(0, Link::start, identity.fingerprint, identity.worldId)};
}

LogEntry nextEntry(const LogCursor& previous, EditRequest request, std::int64_t timeMicroseconds,
                   Yields yields, Yields collapseYields) {
  LogEntry entry{.sequence = previous.sequence + 1,
                 .timeMicroseconds = timeMicroseconds,
                 .request = std::move(request),
                 .yields = std::move(yields),
                 .collapseYields = std::move(collapseYields)};
  entry.digest = entryDigest(entry.sequence, entry.request);
  entry.chain = chainAfter(previous, entry);
  return entry;
}

bool verifyEntry(const LogCursor& previous, const LogEntry& entry, std::string& error) {
  const auto refuse = [&](const std::string& cause) {
    error = "sequence " + std::to_string(entry.sequence) + ": " + cause;
    return false;
  };
  if (entry.sequence != previous.sequence + 1) {
    return refuse("expected sequence " + std::to_string(previous.sequence + 1) + " here");
  }
  const std::uint64_t digest = entryDigest(entry.sequence, entry.request);
  if (entry.digest != digest) {
    return refuse("its digest is " + formatHash(entry.digest) + ", but its content gives " +
                  formatHash(digest));
  }
  const std::uint64_t chain = chainAfter(previous, entry);
  if (entry.chain != chain) {
    return refuse("its chain is " + formatHash(entry.chain) + ", but the log up to it gives " +
                  formatHash(chain));
  }
  return true;
}

bool applyEntry(World& world, std::uint64_t sequence, const EditRequest& request,
                std::string& error) {
  if (const auto* rollback = actionAs<Rollback>(request)) {
    return world.applyRollback(sequence, rollback->entries, error);
  }
  if (const auto* addition = actionAs<AddAsset>(request)) {
    return world.addAsset(sequence, addition->asset, error);
  }
  if (const auto* revision = actionAs<Revise>(request)) {
    return world.revise(sequence, *revision, error);
  }
  if (request.action) {
    return world.advanceTo(sequence, error);
  }
  if (request.terms != EditTerms()) {
    const std::optional<EditRequest> resolved = resolveRequest(world, request, error);
    return resolved && applyEntry(world, sequence, *resolved, error);
  }
  return world.applyEditTransaction({sequence, request.brushes}, {}, error).has_value();
}

}  // namespace VoxelForgeCore
