#include "tests/server/rpc/live_server.h"

#include <google/protobuf/text_format.h>
#include <httplib.h>

namespace voxelforge::server {

RawStream::RawStream(const std::shared_ptr<grpc::Channel>& channel, const std::string& method)
    : method_(method) {
  using grpc::internal::RpcMethod;
  context_.set_deadline(std::chrono::system_clock::now() + std::chrono::minutes(2));
  stream_.reset(
      grpc::internal::ClientReaderWriterFactory<grpc::ByteBuffer, grpc::ByteBuffer>::Create(
          channel.get(), RpcMethod(method_.c_str(), RpcMethod::BIDI_STREAMING), &context_));
}

bool RawStream::writeBytes(const std::string& bytes) {
  const grpc::Slice slice(bytes);
  return stream_->Write(grpc::ByteBuffer(&slice, 1));
}

absl::Status RawStream::finish() {
  for (grpc::ByteBuffer bytes; stream_->Read(&bytes);) {
  }
  return proto::fromGrpc(stream_->Finish());
}

absl::StatusOr<v1::SubmitEditResponse> LiveServer::submit(const core::EditRequest& edit) {
  v1::SubmitEditRequest request;
  *request.mutable_edit() = proto::toProto(edit);
  return call<v1::SubmitEditResponse>("EditService/SubmitEdit", request);
}

std::string LiveServer::httpGet(const std::string& path) const {
  httplib::Client client("http://" + server->httpAddress());
  client.set_read_timeout(std::chrono::minutes(1));
  const httplib::Result result = client.Get(path);
  return result ? std::to_string(result->status) + " " + result->body : "no answer";
}

double LiveServer::metric(const std::string& sample) const {
  const std::string text = httpGet("/metrics");
  const std::string start = "\nvoxelforge_" + sample + " ";
  return std::stod(text.substr(text.find(start)).substr(start.size()));
}

void LiveServer::parseText(const std::string& text, google::protobuf::Message& message) {
  EXPECT_TRUE(google::protobuf::TextFormat::ParseFromString(text, &message)) << text;
}

}  // namespace voxelforge::server
