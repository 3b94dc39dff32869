// Who makes a call, and what they may do. docs/access.md describes each scope.
#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>

#include "VoxelForgeCore/geometry.h"
#include "server/schedule/fair_queue.h"

namespace voxelforge::server {

enum class Scope {
  /// Tiles, queries, routes and claims.
  view,
  /// What `view` shows, as it was at an earlier sequence.
  past,
  /// The world file, from which every ore vein can be computed.
  snapshot,
  log,
  edit,
  /// Rolling back the caller's own entries.
  undo,
  editForOthers,
  automatic,
  anyMaterial,
  /// Adding and removing routes.
  routes,
  /// Rolling back anyone's entries.
  rollback,
  /// Claiming, banning and forgetting.
  moderate,
  ignoreClaims,
  /// Adding assets.
  upload,
  /// Learning what an edit would dig, which shows where ore is.
  preview,
  /// Revising the world, and rolling a revision back.
  revise,
  /// The heal brush, which brings ore back.
  heal,
  /// Exempt from rates.
  unlimited,
};

class Scopes {
 public:
  constexpr Scopes(std::initializer_list<Scope> scopes = {}) {
    for (const Scope scope : scopes) {
      add(scope);
    }
  }

  static constexpr Scopes all() {
    Scopes scopes;
    scopes.bits_ = ~0U;
    return scopes;
  }

  constexpr void add(Scope scope) { bits_ |= bitOf(scope); }
  constexpr bool has(Scope scope) const { return (bits_ & bitOf(scope)) != 0; }

  friend constexpr bool operator==(const Scopes&, const Scopes&) = default;

 private:
  static constexpr std::uint32_t bitOf(Scope scope) { return 1U << static_cast<int>(scope); }

  std::uint32_t bits_ = 0;
};

struct Caller {
  /// What every caller is on a server that has no secret.
  static Caller admin() { return {.scopes = Scopes::all()}; }

  /// Whose share of the server a call uses. Without tokens, each connection has its own.
  Flow flow() const { return author.empty() ? connectionId : std::hash<std::string>()(author); }

  std::string author;
  Scopes scopes;
  /// When its token expires, since the Unix epoch.
  std::optional<std::int64_t> expiryMicroseconds;
  /// A hash of the secret that signed its token.
  std::size_t secretId{};
  /// A hash of its address and port.
  std::size_t connectionId{};
  /// The closed box in which it may edit, query and put viewpoints. By default, anywhere.
  std::optional<VoxelForgeCore::VoxelBox> area;
  std::optional<double> maxPower;
};

}  // namespace voxelforge::server
