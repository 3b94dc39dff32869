#include "server/authority/rules.h"

#include <absl/strings/str_cat.h>

#include <algorithm>

#include "server/access/area.h"
#include "server/access/scopes.h"
#include "server/history/entry_reading.h"

namespace voxelforge::server {
namespace {

absl::Status checkMaterials(const core::EditRequest& request, const Caller& caller,
                            const core::Palette& palette) {
  for (std::size_t index = 0; index < request.brushes.size(); ++index) {
    const core::EditBrush& brush = request.brushes[index];
    // A mistaken id would dig the very ore that it was meant to keep.
    for (const std::uint8_t id : brush.spare) {
      if (std::ranges::count(palette, id, &core::Material::id) == 0) {
        return absl::InvalidArgumentError(
            absl::StrCat("brushes[", index, "].spare: the world has no material ", int{id}));
      }
    }
    if (!core::placesMaterial(brush)) {
      continue;
    }
    const auto material = std::ranges::find(palette, brush.material, &core::Material::id);
    if (material == palette.end()) {
      return absl::InvalidArgumentError(absl::StrCat(
          "brushes[", index, "].material: the world has no material ", int{brush.material}));
    }
    // Only generated rock resists digging, so a placed block of it could be dug after all.
    if (!material->diggable) {
      return absl::PermissionDeniedError(
          absl::StrCat("brushes[", index, "].material: \"", material->name,
                       "\" is not diggable, so nobody may place it"));
    }
    if (!material->placeable && !caller.scopes.has(Scope::anyMaterial)) {
      return absl::PermissionDeniedError(
          absl::StrCat("brushes[", index, "].material: \"", material->name, "\" is not placeable"));
    }
  }
  return absl::OkStatus();
}

absl::Status checkClaims(const std::string& author, std::span<const core::EditBrush> brushes,
                         const Caller& caller, const Claims& claims) {
  // An edit made for another author is held to that author's claims, whoever makes it.
  const bool isExempt = caller.scopes.has(Scope::ignoreClaims) && author == caller.author;
  return isExempt ? absl::OkStatus() : claims.check(author, brushes);
}

/// An undo names only its author's transactions. Since it names no rollback it restores nothing, so
/// it can neither overrule a moderator nor bring an edit back without a new admission.
absl::Status checkUndo(const std::string& author, const core::SequenceSet& entries,
                       const Caller& caller, const Timeline& timeline,
                       const core::WorldView& view) {
  if (core::countSequences(entries) > kMaxUndoEntries) {
    return absl::InvalidArgumentError(
        absl::StrCat("rollback.entries: an undo names at most ", kMaxUndoEntries, " entries"));
  }
  const auto refuse = [](std::uint64_t sequence) {
    return absl::PermissionDeniedError(
        absl::StrCat("rollback.entries: you may undo only your own brushes, and entry ", sequence,
                     " is not that"));
  };
  for (const auto& [first, last] : entries) {
    if (first == 0 || last > view.sequence()) {
      return refuse(first == 0 ? 0 : std::max(first, view.sequence() + 1));
    }
  }
  return forEachEntry(timeline.entryReader(), entries, [&](const SharedEntry& entry) {
    const core::EditRequest& request = entry->request;
    return author.empty() || request.author != author || request.action
               ? refuse(entry->sequence)
               : checkClaims(author, request.brushes, caller, timeline.claims());
  });
}

absl::Status checkRollbackInArea(const core::SequenceSet& entries, const Caller& caller,
                                 const Timeline& timeline, const core::WorldView& view) {
  // An invalid rollback passes here. Admission refuses it later, and gives the cause.
  std::string ignored;
  const core::RollbackEffect effect =
      view.previewRollback(entries, ignored).value_or(core::RollbackEffect());
  const auto check = [&](const SharedEntry& entry) {
    return checkInArea(caller,
                       absl::StrCat("rollback.entries: entry ", entry->sequence, ", brushes"),
                       entry->request.brushes);
  };
  const absl::Status status = forEachEntry(timeline.entryReader(), effect.reverted, check);
  return status.ok() ? forEachEntry(timeline.entryReader(), effect.restored, check) : status;
}

}  // namespace

absl::Status checkRules(const core::EditRequest& request, const Caller& caller,
                        const Timeline& timeline, const core::WorldView& view) {
  absl::Status status = timeline.bans().check(caller.author);
  status.Update(timeline.bans().check(request.author));
  status.Update(timeline.bans().allows(request));
  status.Update(timeline.claims().allows(request));
  status.Update(checkMaterials(request, caller, view.snapshot().configuration().palette));
  status.Update(checkClaims(request.author, request.brushes, caller, timeline.claims()));
  const auto* rollback = core::actionAs<core::Rollback>(request);
  if (rollback != nullptr && !caller.scopes.has(Scope::rollback)) {
    status.Update(checkUndo(request.author, rollback->entries, caller, timeline, view));
  }
  const auto holdsRevision = [&](const core::SequenceRange& range) {
    return view.countRevising(range) > 0;
  };
  if (rollback != nullptr && std::ranges::any_of(rollback->entries, holdsRevision)) {
    status.Update(checkMayRevise(caller, "rolling back a revision"));
  }
  if (rollback != nullptr && caller.area && status.ok()) {
    status = checkRollbackInArea(rollback->entries, caller, timeline, view);
  }
  return status;
}

absl::Status checkMayRevise(const Caller& caller, absl::string_view subject) {
  absl::Status status = require(caller, Scope::revise, subject);
  if (caller.area) {
    status.Update(
        absl::PermissionDeniedError(absl::StrCat(subject, " reaches past the token's area")));
  }
  return status;
}

}  // namespace voxelforge::server
