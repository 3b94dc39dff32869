#pragma once

#include <google/protobuf/message.h>

#include <functional>
#include <memory>
#include <string>

namespace voxelforge::test {

/// Stands between clients and a real server on loopback, to play a newer server or a bad network.
class TamperingProxy {
 public:
  /// Sees each response, on any thread, and may change it. False drops it and breaks its call.
  using Tamper = std::function<bool(google::protobuf::Message&)>;

  /// A Tamper that sees only one type of response.
  template <typename Response>
  static Tamper only(std::function<bool(Response&)> tamper) {
    return [tamper = std::move(tamper)](google::protobuf::Message& message) {
      auto* response = dynamic_cast<Response*>(&message);
      return response == nullptr || tamper(*response);
    };
  }

  TamperingProxy(const std::string& serverAddress, Tamper tamper);
  ~TamperingProxy();

  const std::string& address() const { return address_; }

 private:
  class Services;
  std::string address_;
  std::unique_ptr<Services> services_;
};

}  // namespace voxelforge::test
