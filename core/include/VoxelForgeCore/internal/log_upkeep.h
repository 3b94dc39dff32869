// What keeping a log takes besides the calls of edit_log.h.
// For VoxelForge's own server, SDK and commands. It is not part of the supported API.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "VoxelForgeCore/edit_log.h"

namespace VoxelForgeCore {

/// The authors that a claim or ban names. They point into the request.
std::vector<std::string_view> namedAuthors(const EditRequest& request);

/// Takes a name out of a claim or ban, and takes the author, request id and metadata out of that
/// author's own request. In a ban or its removal, `pseudonym` takes the name's place. The digest
/// stays the same. Returns whether anything changed.
bool eraseAuthor(EditRequest& request, std::string_view author, const std::string& pseudonym = "");

/// Whether a normalised request repeats one from a log, whose brushes are resolved and may be of an
/// older version. The log holds no terms, so they are not compared.
bool isResendOf(const EditRequest& logged, const EditRequest& request);

/// Whether the request is a revision, or adds packed data, which only revisions use.
bool belongsToRevision(const EditRequest& request);

/// The Levenshtein distance between two names, whatever their letter case, `_` and `-`.
std::size_t nameDistance(std::string_view one, std::string_view other);

/// Adds a sequence that is above all in the set.
void appendSequence(SequenceSet& set, std::uint64_t sequence);

bool holdsSequence(const SequenceSet& set, std::uint64_t sequence);

/// As in a log line: `[{"material":0,"dug":912,"added":0}]`.
std::string formatYields(const Yields& yields);

}  // namespace VoxelForgeCore
