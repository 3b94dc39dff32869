// A client that calls one RPC as fast as the server answers.
#pragma once

#include <grpcpp/support/byte_buffer.h>

#include <atomic>
#include <cstdint>
#include <functional>
#include <random>
#include <span>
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

/// Serializes `count` requests, or just one if they are all the same.
std::vector<grpc::ByteBuffer> prepareRequests(const FloodCalls& calls, int count);

/// Keeps calls under way on one connection. It goes round prepared requests and discards the
/// responses unread, which leaves the machine to the server. `calls` and `requests` must outlive
/// it.
class Flood {
 public:
  Flood(const std::string& address, const std::string& token, const FloodCalls& calls,
        std::span<const grpc::ByteBuffer> requests);

  /// Gives the responses that came. Throws if a call failed, other than for the caller's limits.
  std::uint64_t stop();

 private:
  class Caller;

  const FloodCalls& calls_;
  const std::span<const grpc::ByteBuffer> requests_;
  std::atomic<std::size_t> sentCount_ = 0;
  std::atomic<std::uint64_t> responseCount_ = 0;
  /// One for each thread.
  std::vector<std::string> failures_;
  std::vector<std::jthread> threads_;
};

}  // namespace voxelforge::bench
