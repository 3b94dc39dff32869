// The authors who may not use the world.
#pragma once

#include <absl/status/status.h>

#include <cstdint>
#include <map>
#include <mutex>
#include <set>
#include <string>
#include <vector>

#include "server/log/store.h"

namespace voxelforge::server {

/// In order of author, and few enough for one message.
struct BanPage {
  std::vector<core::Ban> bans;
  bool more{};
};

/// The bans that the log has added and not removed. One that has run out is not in force.
/// A ban under a pseudonym holds for the name that it stands for. Thread-safe.
class Bans {
 public:
  /// PERMISSION_DENIED, with the ban's end and reason, while one is in force.
  absl::Status check(const std::string& author) const;
  /// The bans in force of the authors that sort after `afterAuthor`.
  BanPage list(const std::string& afterAuthor) const;
  /// How to forget a name so that its ban stays in force. The newest entry is `head`.
  NameErasure erasureOf(const std::string& author, const std::string& salt,
                        std::uint64_t head) const;

  /// The sequences of the entries that added the bans, in no order.
  std::vector<std::uint64_t> sequences() const;
  /// The salt of every pseudonym so far, even one whose ban has been removed.
  std::vector<std::string> salts() const;
  void addSalts(const std::vector<std::string>& salts);

  /// Checks a new request that adds or removes a ban. Any other request passes.
  absl::Status allows(const core::EditRequest& request) const;
  /// Takes the log's next entry.
  void apply(const core::LogEntry& entry);
  /// Takes an earlier entry from which a name was erased.
  void applyErased(const core::LogEntry& entry);

 private:
  struct Held {
    core::Ban ban;
    std::uint64_t sequence{};
  };

  // These need the lock.
  /// The name, and then each pseudonym that it may have.
  std::vector<std::string> aliasesOf(const std::string& author) const;
  /// Null unless a ban of the author is in force.
  const Held* find(const std::string& author) const;
  void hold(const core::Ban& ban, std::uint64_t sequence);

  mutable std::mutex mutex_;
  std::map<std::string, Held> byAuthor_;
  /// A world that was never cloned has at most one salt.
  std::set<std::string> salts_;
};

}  // namespace voxelforge::server
