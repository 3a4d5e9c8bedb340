#include "connectors/storage/bucket_client.h"

#include <arrow/filesystem/s3fs.h>
#include <arrow/io/interfaces.h>
#include <arrow/util/io_util.h>
#include <arrow/util/key_value_metadata.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <initializer_list>
#include <mutex>
#include <utility>

#include "base/error.h"
#include "base/text.h"
#include "base/url.h"

namespace tieout {
namespace {

/// Retries up to six times when a server reports a passing error, but only twice when it cannot be reached.
class Retries final : public arrow::fs::S3RetryStrategy {
 public:
  bool ShouldRetry(const AWSErrorDetail& error, int64_t retries) override {
    constexpr int kNetworkConnection = 99;
    return error.should_retry && retries < (error.error_type == kNetworkConnection ? 2 : 6);
  }
  int64_t CalculateDelayBeforeNextRetry(const AWSErrorDetail& /*error*/, int64_t retries) override {
    return int64_t{100} << retries;
  }
};

std::string FirstVariable(std::initializer_list<const char*> names) {
  for (const char* name : names) {
    if (const char* value = std::getenv(name); value != nullptr && *value != '\0') return value;
  }
  return {};
}

arrow::fs::S3Options OptionsFor(const std::string& bucket, std::string endpoint) {
  arrow::fs::S3Options options = arrow::fs::S3Options::Defaults();
  options.connect_timeout = 4;
  // This limits the seconds without any data, not the duration of the whole request.
  options.request_timeout = 10;
  options.retry_strategy = std::make_shared<Retries>();
  options.tls_ca_file_path = FirstVariable({"AWS_CA_BUNDLE"});
  options.region = FirstVariable({"AWS_REGION", "AWS_DEFAULT_REGION"});
  if (endpoint.empty()) {
    // A bucket answers only in its own region, which need not be the user's.
    options.region = arrow::fs::ResolveS3BucketRegion(bucket).ValueOr(options.region);
    return options;
  }
  if (options.region.empty()) options.region = "us-east-1";
  if (const std::string scheme = SchemeOf(endpoint); !scheme.empty()) {
    options.scheme = scheme;
    endpoint.erase(0, scheme.size() + 3);
  }
  options.endpoint_override = endpoint.substr(0, endpoint.find_last_not_of('/') + 1);
  return options;
}

/// Returns `bucket/key`, which is the form of path that Arrow takes.
std::string WithoutScheme(const std::string& path) { return path.substr(path.find("://") + 3); }

Entry EntryOf(std::string path, const arrow::fs::FileInfo& info) {
  return {.path = std::move(path),
          .kind = info.IsFile() ? Entry::Kind::kFile : Entry::Kind::kFolder,
          .size = info.IsFile() ? static_cast<uint64_t>(info.size()) : 0};
}

}  // namespace

BucketClient::BucketClient(std::string bucket)
    : bucket_(std::move(bucket)), endpoint_(FirstVariable({"AWS_ENDPOINT_URL_S3", "AWS_ENDPOINT_URL"})) {
  if (endpoint_.find('@') != std::string::npos) {
    Fail("s3://{}: AWS_ENDPOINT_URL takes no user or password; set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY",
         bucket_);
  }
  static std::mutex starting;
  const std::scoped_lock lock(starting);
  const bool is_first = !arrow::fs::IsS3Initialized();
  // The library's log would go to stdout, where the results are.
  const arrow::Status started =
      is_first ? arrow::fs::InitializeS3({.log_level = arrow::fs::S3LogLevel::Off}) : arrow::Status::OK();
  if (!started.ok()) Fail("s3://{}: cannot start the S3 library: {}", bucket_, started.message());
  auto system = arrow::fs::S3FileSystem::Make(OptionsFor(bucket_, endpoint_));
  // The library cannot be started twice, so it stays up until exit. Because the handler is registered this late, it
  // runs before the destructors of the statics that a client needs.
  if (is_first) std::atexit([] { static_cast<void>(arrow::fs::EnsureS3Finalized()); });
  if (!system.ok()) Explain("s3://" + bucket_, system.status().message());
  system_ = std::move(system).ValueUnsafe();
}

void BucketClient::Explain(const std::string& path, const std::string& complaint) const {
  const auto says = [&](std::initializer_list<const char*> codes) {
    return std::ranges::any_of(codes, [&](const char* code) { return complaint.find(code) != std::string::npos; });
  };
  const std::string server = endpoint_.empty() ? "AWS" : endpoint_;
  if (says({"NO_SUCH_BUCKET"}))
    Fail("{}: there is no bucket \"{}\" at {}; check its name and AWS_ENDPOINT_URL", path, bucket_, server);
  const size_t start = complaint.find("AWS Error");
  const std::string_view detail = Trim(std::string_view(complaint).substr(start == std::string::npos ? 0 : start));
  if (says({"NETWORK_CONNECTION"}))
    Fail("{}: cannot reach {} ({}); check AWS_ENDPOINT_URL, and that the server is up", path, server, detail);
  if (says({"ACCESS_DENIED", "INVALID_ACCESS_KEY_ID", "SIGNATURE_DOES_NOT_MATCH", "ExpiredToken", "InvalidToken"})) {
    Fail(
        "{}: access denied by {}; check AWS_ACCESS_KEY_ID, AWS_SECRET_ACCESS_KEY and AWS_SESSION_TOKEN, or "
        "AWS_PROFILE, and that they may read and list the bucket",
        path, server);
  }
  Fail("{}: the request to {} failed ({}); check the location, AWS_REGION and AWS_ENDPOINT_URL", path, server, detail);
}

std::optional<Entry> BucketClient::Find(const std::string& path) const {
  const arrow::Result<arrow::fs::FileInfo> info = system_->GetFileInfo(WithoutScheme(path));
  if (!info.ok()) Explain(path, info.status().message());
  if (info->type() != arrow::fs::FileType::NotFound) return EntryOf(path, *info);
  // A user may be allowed to read a prefix but not to query its bucket, so only a definite "not found" counts.
  const arrow::Result<arrow::fs::FileInfo> bucket = system_->GetFileInfo(bucket_);
  if (bucket.ok() && bucket->type() == arrow::fs::FileType::NotFound) Explain(path, "NO_SUCH_BUCKET");
  return std::nullopt;
}

std::vector<Entry> BucketClient::List(const std::string& folder, bool is_recursive) const {
  arrow::fs::FileSelector selector;
  selector.base_dir = WithoutScheme(folder);
  selector.recursive = is_recursive;
  const arrow::Result<arrow::fs::FileInfoVector> infos = system_->GetFileInfo(selector);
  if (!infos.ok()) Explain(folder, infos.status().message());
  const std::string scheme = folder.substr(0, folder.size() - selector.base_dir.size());
  std::vector<Entry> entries;
  entries.reserve(infos->size());
  for (const arrow::fs::FileInfo& info : *infos) entries.push_back(EntryOf(scheme + info.path(), info));
  return entries;
}

std::optional<BucketClient::Version> BucketClient::VersionOf(const std::string& path) const {
  const auto object = system_->OpenInputFile(WithoutScheme(path));
  if (arrow::internal::ErrnoFromStatus(object.status()) == ENOENT) return std::nullopt;
  if (!object.ok()) Explain(path, object.status().message());
  const auto headers = (*object)->ReadMetadata().ValueOr(nullptr);
  const auto header = [&](const char* name) { return headers ? headers->Get(name).ValueOr("") : ""; };
  const std::string tag = header("ETag");
  return Version{.size = static_cast<uint64_t>((*object)->GetSize().ValueOr(0)),
                 .tag = tag.empty() ? header("Last-Modified") : tag};
}

std::string BucketClient::Get(const std::string& path, uint64_t offset, size_t size) const {
  // The body of an error response goes into the same buffer, and the request is not retried if that body does not fit.
  const size_t room = std::max<size_t>(size, 4096);
  // Giving Arrow a size saves the request that it would make to find the size out.
  arrow::fs::FileInfo info(WithoutScheme(path), arrow::fs::FileType::File);
  info.set_size(static_cast<int64_t>(offset + room));
  const auto object = system_->OpenInputFile(info);
  if (!object.ok()) Explain(path, object.status().message());
  std::string bytes(room, '\0');
  const arrow::Result<int64_t> got =
      (*object)->ReadAt(static_cast<int64_t>(offset), static_cast<int64_t>(room), bytes.data());
  if (!got.ok()) Explain(path, got.status().message());
  if (std::cmp_less(*got, size)) Explain(path, fmt::format("it gave {} of {} bytes", *got, size));
  bytes.resize(size);
  return bytes;
}

}  // namespace tieout
