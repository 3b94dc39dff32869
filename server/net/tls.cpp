#include "server/net/tls.h"

#include <absl/strings/str_cat.h>
#include <absl/strings/str_replace.h>
#include <openssl/err.h>
#include <openssl/ssl.h>
#include <spdlog/spdlog.h>

#include <fcntl.h>
#include <sys/mman.h>

#include <cerrno>
#include <cstring>
#include <ctime>
#include <fstream>
#include <sstream>

namespace voxelforge::server {
namespace {

using Context = std::shared_ptr<SSL_CTX>;

absl::Status lastError(const std::string& action) {
  return absl::InvalidArgumentError(absl::StrCat("cannot ", action, ": ", std::strerror(errno)));
}

/// Takes the cause from OpenSSL's errors, of which the first is the most exact.
absl::Status unusable(const std::string& path, const char* expected) {
  const auto error = ERR_get_error();
  ERR_clear_error();
  return absl::InvalidArgumentError(
      absl::StrCat(path, ": expected ", expected, " (",
                   absl::NullSafeStringView(ERR_reason_error_string(error)), ")"));
}

/// The certificate comes first, since the key's file may hold an older one too.
absl::StatusOr<std::string> readBoth(const TlsFiles& files) {
  std::string text;
  for (const std::string& path : {files.certificate, files.key}) {
    const std::ifstream file(path);
    if (!file) {
      return lastError("read " + path);
    }
    absl::StrAppend(&text, (std::ostringstream() << file.rdbuf()).str(), "\n");
  }
  // OpenSSL passes over a byte order mark only at the start of a file.
  return absl::StrReplaceAll(text, {{"\xEF\xBB\xBF", ""}});
}

std::string pathOf(const Descriptor& file) { return absl::StrCat("/proc/self/fd/", file.get()); }

/// `path` holds the contents of both files.
absl::StatusOr<Context> makeContext(const std::string& path, const TlsFiles& files) {
  const Context context(SSL_CTX_new(TLS_server_method()), SSL_CTX_free);
  SSL_CTX_set_min_proto_version(context.get(), TLS1_2_VERSION);
  // By default OpenSSL would ask for a passphrase at the terminal.
  SSL_CTX_set_default_passwd_cb(context.get(), [](char*, int, int, void*) { return -1; });
  ERR_clear_error();
  // The key is loaded first. A certificate for another key then loads without error, and the last
  // check reports the mismatch.
  if (SSL_CTX_use_PrivateKey_file(context.get(), path.c_str(), SSL_FILETYPE_PEM) != 1) {
    return unusable(files.key, "a private key in PEM, with no passphrase");
  }
  if (SSL_CTX_use_certificate_chain_file(context.get(), path.c_str()) != 1) {
    return unusable(files.certificate, "a certificate in PEM");
  }
  if (SSL_CTX_check_private_key(context.get()) != 1) {
    ERR_clear_error();
    return absl::InvalidArgumentError(
        absl::StrCat(files.key, " is not the key of the first certificate in ", files.certificate));
  }
  if (X509_cmp_current_time(X509_get0_notAfter(SSL_CTX_get0_certificate(context.get()))) < 0) {
    spdlog::warn("the certificate {} has expired, so clients will refuse it", files.certificate);
  }
  return context;
}

}  // namespace

absl::Status TlsIdentity::reload() {
  absl::StatusOr<std::string> text = readBoth(files_);
  const std::lock_guard lock(mutex_);
  if (!text.ok() || *text == text_) {
    return text.status();
  }
  Descriptor file(::memfd_create("tls", MFD_CLOEXEC));
  if (::write(file.get(), text->data(), text->size()) != std::ssize(*text)) {
    return lastError("hold the certificate in memory");
  }
  absl::StatusOr<Context> context = makeContext(pathOf(file), files_);
  if (!context.ok()) {
    return context.status();
  }
  if (checkedFile_.isOpen()) {
    ::dup3(file.get(), checkedFile_.get(), O_CLOEXEC);
    spdlog::info("reloaded the certificate {}", files_.certificate);
  } else {
    checkedFile_ = std::move(file);
  }
  text_ = *std::move(text);
  context_ = *std::move(context);
  return absl::OkStatus();
}

Context TlsIdentity::context() const {
  const std::lock_guard lock(mutex_);
  return context_;
}

std::string TlsIdentity::checkedFile() const {
  const std::lock_guard lock(mutex_);
  return pathOf(checkedFile_);
}

std::int64_t TlsIdentity::expirySeconds() const {
  const Context own = context();
  std::tm time{};
  ASN1_TIME_to_tm(X509_get0_notAfter(SSL_CTX_get0_certificate(own.get())), &time);
  return ::timegm(&time);
}

}  // namespace voxelforge::server
