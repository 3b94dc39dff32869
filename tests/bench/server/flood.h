// A client that calls one RPC as fast as the server answers.
#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <random>
#include <string>
#include <thread>
#include <vector>

namespace voxelforge::bench {

struct FloodCalls {
  /// Such as `TileService.GetTile`.
  std::string method;
  /// In Protobuf's text format.
  std::function<std::string(std::mt19937&)> request;
  /// How many a call writes before it reads.
  int requestCount = 1;
  /// A stream that would never end is cancelled after so many.
  int responseCount = INT32_MAX;
  /// How many are under way at once.
  int callCount = 16;
};

/// Every RPC of the protocol, as FloodCalls names them.
std::vector<std::string> allMethods();

/// Keeps calls under way on one connection, and discards the responses unread. That leaves the
/// machine to the server.
class Flood {
 public:
  Flood(const std::string& address, const std::string& token, const FloodCalls& calls);

  /// Gives the responses that came. Throws if a call failed, other than for the caller's limits.
  std::uint64_t stop();

 private:
  std::atomic<std::uint64_t> responseCount_ = 0;
  /// One for each thread.
  std::vector<std::string> failures_;
  std::vector<std::jthread> threads_;
};

}  // namespace voxelforge::bench
