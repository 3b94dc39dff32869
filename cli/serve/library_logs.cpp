// Newer versions of gRPC and protobuf log through Abseil. Older ones have their own log handlers.
#include "cli/serve/library_logs.h"

#include <google/protobuf/stubs/common.h>
#include <grpc/support/log.h>
#include <grpcpp/version_info.h>
#include <spdlog/spdlog.h>

#if GOOGLE_PROTOBUF_VERSION >= 4022000
#include <absl/log/globals.h>
#include <absl/log/initialize.h>
#include <absl/log/log_sink_registry.h>
#else
#include <google/protobuf/stubs/logging.h>
#endif

namespace voxelforge::cli {
namespace {

#if GOOGLE_PROTOBUF_VERSION >= 4022000
class AbseilSink final : public absl::LogSink {
 public:
  void Send(const absl::LogEntry& entry) override {
    const bool isInfo = entry.log_severity() == absl::LogSeverity::kInfo;
    const bool isProtobuf = entry.source_filename().find("protobuf/") != std::string_view::npos;
    spdlog::log(isInfo ? spdlog::level::info : spdlog::level::warn, "{}: {}",
                isProtobuf ? "protobuf" : "gRPC", entry.text_message());
  }
};
#endif

}  // namespace

void captureLibraryLogs() {
#if GOOGLE_PROTOBUF_VERSION >= 4022000
  absl::InitializeLog();
  absl::SetMinLogLevel(absl::LogSeverityAtLeast::kWarning);  // GRPC_VERBOSITY overrides this.
  absl::SetStderrThreshold(absl::LogSeverityAtLeast::kInfinity);
  absl::AddLogSink(new AbseilSink());  // Threads may log until the process ends.
#else
  google::protobuf::SetLogHandler(
      [](google::protobuf::LogLevel /*level*/, const char* /*file*/, int /*line*/,
         const std::string& message) { spdlog::warn("protobuf: {}", message); });
#endif
#if GRPC_CPP_VERSION_MAJOR == 1 && GRPC_CPP_VERSION_MINOR < 65
  gpr_set_log_function([](gpr_log_func_args* record) {
    const bool isError = record->severity == GPR_LOG_SEVERITY_ERROR;
    spdlog::log(isError ? spdlog::level::warn : spdlog::level::info, "gRPC: {}", record->message);
  });
#endif
}

}  // namespace voxelforge::cli
