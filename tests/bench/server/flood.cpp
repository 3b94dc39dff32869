#include "tests/bench/server/flood.h"

#include <google/protobuf/text_format.h>
#include <grpcpp/generic/generic_stub.h>
#include <grpcpp/grpcpp.h>

#include <stdexcept>

#include "voxelforge/v1/edits.pb.h"
#include "voxelforge/v1/moderation.pb.h"
#include "voxelforge/v1/queries.pb.h"
#include "voxelforge/v1/routes.pb.h"
#include "voxelforge/v1/tiles.pb.h"
#include "voxelforge/v1/world.pb.h"

namespace voxelforge::bench {
namespace {

namespace pb = google::protobuf;

std::vector<const pb::MethodDescriptor*> methodDescriptors() {
  std::vector<const pb::MethodDescriptor*> methods;
  for (const pb::Descriptor* message :
       {v1::GetWorldInfoRequest::descriptor(), v1::GetTileRequest::descriptor(),
        v1::QueryRayRequest::descriptor(), v1::ListRoutesRequest::descriptor(),
        v1::ListEditsRequest::descriptor(), v1::ListBansRequest::descriptor()}) {
    const pb::ServiceDescriptor& service = *message->file()->service(0);
    for (int index = 0; index < service.method_count(); ++index) {
      methods.push_back(service.method(index));
    }
  }
  return methods;
}

std::string nameOf(const pb::MethodDescriptor* method) {
  return method->service()->name() + "." + method->name();
}

/// Makes a case's requests. One that does not change is parsed once, and its copies share it.
class Requests {
 public:
  explicit Requests(const FloodCalls& calls)
      : method(*pb::DescriptorPool::generated_pool()->FindMethodByName("voxelforge.v1." +
                                                                       calls.method)),
        write_(calls.request) {}

  const grpc::ByteBuffer& next(std::mt19937& random) {
    if (std::string text = write_(random); !bytes_.Valid() || text != text_) {
      const std::unique_ptr<pb::Message> message(
          pb::MessageFactory::generated_factory()->GetPrototype(method.input_type())->New());
      if (!pb::TextFormat::ParseFromString(text, message.get())) {
        throw std::runtime_error("not a request: " + text);
      }
      const grpc::Slice slice(message->SerializeAsString());
      bytes_ = grpc::ByteBuffer(&slice, 1);
      text_ = std::move(text);
    }
    return bytes_;
  }

  const pb::MethodDescriptor& method;

 private:
  std::function<std::string(std::mt19937&)> write_;
  std::string text_;
  grpc::ByteBuffer bytes_;
};

/// On the wire a single call is a stream too, so one loop serves every kind of RPC.
class Caller {
 public:
  Caller(const std::shared_ptr<grpc::Channel>& channel, std::string token, FloodCalls calls,
         Requests requests)
      : stub_(channel),
        token_(std::move(token)),
        calls_(std::move(calls)),
        requests_(std::move(requests)) {}

  grpc::Status call(std::atomic<std::uint64_t>& responseCount, const std::stop_token& stop) {
    grpc::ClientContext context;
    context.AddMetadata("authorization", "Bearer " + token_);
    const std::stop_callback cancel(stop, [&] { context.TryCancel(); });
    const pb::MethodDescriptor& method = requests_.method;
    const auto stream = stub_.PrepareCall(
        &context, "/" + method.service()->full_name() + "/" + method.name(), &queue_);
    stream->StartCall(this);
    bool isOpen = await();
    for (int left = calls_.requestCount; isOpen && left > 0; --left) {
      stream->Write(requests_.next(random_),
                    left > 1 ? grpc::WriteOptions() : grpc::WriteOptions().set_last_message(),
                    this);
      isOpen = await();
    }
    int left = calls_.responseCount;
    for (grpc::ByteBuffer response; left > 0; --left, ++responseCount) {
      stream->Read(&response, this);
      if (!await()) {
        break;
      }
    }
    if (left == 0) {
      context.TryCancel();
    }
    grpc::Status status;
    stream->Finish(&status, this);
    await();
    return status;
  }

 private:
  bool await() {
    void* tag = nullptr;
    bool isOk = false;
    return queue_.Next(&tag, &isOk) && isOk;
  }

  grpc::GenericStub stub_;
  grpc::CompletionQueue queue_;
  const std::string token_;
  const FloodCalls calls_;
  Requests requests_;
  std::mt19937 random_{std::random_device()()};
};

}  // namespace

std::vector<std::string> allMethods() {
  std::vector<std::string> names;
  std::ranges::transform(methodDescriptors(), std::back_inserter(names), nameOf);
  return names;
}

Flood::Flood(const std::string& address, const std::string& token, const FloodCalls& calls)
    : failures_(calls.callCount) {
  grpc::ChannelArguments arguments;
  arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
  const auto channel =
      grpc::CreateCustomChannel(address, grpc::InsecureChannelCredentials(), arguments);
  Requests requests(calls);
  std::mt19937 random(1);
  requests.next(random);
  for (std::string& failure : failures_) {
    threads_.emplace_back([=, this, &failure](const std::stop_token& stop) {
      Caller caller(channel, token, calls, requests);
      while (!stop.stop_requested() && failure.empty()) {
        const grpc::Status status = caller.call(responseCount_, stop);
        if (!status.ok() && status.error_code() != grpc::CANCELLED &&
            status.error_code() != grpc::RESOURCE_EXHAUSTED) {
          failure = calls.method + ": " + status.error_message();
        }
      }
    });
  }
}

std::uint64_t Flood::stop() {
  std::ranges::for_each(threads_, &std::jthread::request_stop);
  threads_.clear();
  for (const std::string& failure : failures_) {
    if (!failure.empty()) {
      throw std::runtime_error(failure);
    }
  }
  return responseCount_;
}

}  // namespace voxelforge::bench
