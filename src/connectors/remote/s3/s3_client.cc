#include <aws/core/Aws.h>
#include <aws/core/auth/AWSCredentialsProviderChain.h>
#include <aws/core/client/RetryStrategy.h>
#include <aws/s3/S3Client.h>
#include <aws/s3/model/GetObjectRequest.h>
#include <aws/s3/model/HeadBucketRequest.h>
#include <aws/s3/model/HeadObjectRequest.h>
#include <aws/s3/model/ListObjectsV2Request.h>

#include <cstdlib>
#include <mutex>
#include <sstream>
#include <utility>

#include "base/error.h"
#include "base/module.h"
#include "base/text.h"
#include "base/web/connection.h"
#include "connectors/remote/settings.h"
#include "connectors/remote/store_address.h"
#include "connectors/remote/store_client.h"

// Arrow's S3 file system is not used, because it does not say which version of an object it has read. Finding that out
// would take a second request for each range.

namespace tieout {
namespace {

using AwsCode = Aws::Http::HttpResponseCode;

/// Retries up to six times when a server reports a passing error, but only twice when it cannot be reached.
class S3Retries final : public Aws::Client::RetryStrategy {
 public:
  using Failure = Aws::Client::AWSError<Aws::Client::CoreErrors>;

  bool ShouldRetry(const Failure& error, int64_t retries) const override {
    return error.ShouldRetry() &&
           retries < (error.GetErrorType() == Aws::Client::CoreErrors::NETWORK_CONNECTION ? 2 : 6);
  }
  int64_t CalculateDelayBeforeNextRetry(const Failure& /*error*/, int64_t retries) const override {
    return int64_t{100} << retries;
  }
};

std::shared_ptr<Aws::Auth::AWSCredentialsProvider> AwsCredentials(const Properties& granted) {
  const auto setting = [&](const std::string& name) {
    return FirstProperty(granted, {"s3." + name, "client." + name});
  };
  if (setting("access-key-id").empty()) return std::make_shared<Aws::Auth::DefaultAWSCredentialsProviderChain>();
  return std::make_shared<Aws::Auth::SimpleAWSCredentialsProvider>(
      setting("access-key-id"), setting("secret-access-key"), setting("session-token"));
}

Aws::S3::S3ClientConfiguration AwsConfiguration(const std::string& endpoint, const Properties& granted) {
  // The bucket tells its region, so the instance's metadata need not be asked for it.
  Aws::S3::S3ClientConfiguration config(Aws::Client::ClientConfigurationInitValues{.shouldDisableIMDS = true});
  config.connectTimeoutMs = 4'000;
  // This limits the time without any data, not the duration of the whole request.
  config.requestTimeoutMs = 10'000;
  // The caller limits the requests that are under way.
  config.maxConnections = 1024;
  config.retryStrategy = std::make_shared<S3Retries>();
  // Some stores send the checksum of the whole object with each range.
  config.checksumConfig.responseChecksumValidation = Aws::Client::ResponseChecksumValidation::WHEN_REQUIRED;
  config.caFile = FirstVariable({"AWS_CA_BUNDLE"});
  if (config.caFile.empty()) config.caFile = CertificateFile();
  config.endpointOverride = endpoint;
  config.useVirtualAddressing = endpoint.empty() || FirstProperty(granted, {"s3.path-style-access"}) == "false";
  std::string region = FirstProperty(granted, {"s3.region", "client.region"});
  if (region.empty()) region = FirstVariable({"AWS_REGION", "AWS_DEFAULT_REGION"});
  config.region = region.empty() ? "us-east-1" : region;
  return config;
}

template <typename Answer>
std::string TagIn(const Answer& answer) {
  return answer.GetETag().empty() ? std::to_string(answer.GetLastModified().Seconds())
                                  : TagWithoutQuotes(answer.GetETag());
}

class S3Bucket final : public StoreClient {
 public:
  S3Bucket(const StoreAddress& address, const Properties& granted)
      : bucket_(address.bucket),
        endpoint_(EndpointFrom(FirstProperty(granted, {"s3.endpoint"}), "s3.endpoint", address.Store())),
        has_granted_keys_(!FirstProperty(granted, {"s3.access-key-id", "client.access-key-id"}).empty()) {
    if (endpoint_.empty()) {
      endpoint_ =
          EndpointFrom(FirstVariable({"AWS_ENDPOINT_URL_S3", "AWS_ENDPOINT_URL"}), "AWS_ENDPOINT_URL", address.Store());
    }
    static std::once_flag started;
    static std::once_flag registered;
    // The library counts its starts, so it may be shared with PyArrow.
    std::call_once(started, [] { Aws::InitAPI({}); });
    const std::shared_ptr<Aws::Auth::AWSCredentialsProvider> credentials = AwsCredentials(granted);
    Aws::S3::S3ClientConfiguration config = AwsConfiguration(endpoint_, granted);
    client_.emplace(credentials, nullptr, config);
    // The library cannot be started twice, so it stays up until exit. Because the handler is registered this late, it
    // runs before the destructors of the statics that a client needs.
    std::call_once(registered, [] { std::atexit([] { Aws::ShutdownAPI({}); }); });
    // A bucket of AWS answers only in its own region, which need not be the user's.
    if (const std::string region = endpoint_.empty() ? RegionOfBucket() : "";
        !region.empty() && region != config.region) {
      config.region = region;
      client_.emplace(credentials, nullptr, config);
    }
  }

  std::optional<ObjectVersion> VersionOf(const std::string& path) override {
    const auto outcome = client_->HeadObject(For<Aws::S3::Model::HeadObjectRequest>(path));
    if (!outcome.IsSuccess() && outcome.GetError().GetResponseCode() == AwsCode::NOT_FOUND) return std::nullopt;
    if (!outcome.IsSuccess()) Explain(path, outcome.GetError());
    return ObjectVersion{.size = static_cast<uint64_t>(outcome.GetResult().GetContentLength()),
                         .tag = TagIn(outcome.GetResult())};
  }

  std::optional<ObjectPiece> Get(const std::string& path, uint64_t offset, size_t size) override {
    auto request = For<Aws::S3::Model::GetObjectRequest>(path);
    request.SetRange(ByteRange(offset, size));
    request.SetResponseStreamFactory([size] {
      std::string room;
      room.reserve(size);
      return Aws::New<std::stringstream>("tieout", std::move(room));
    });
    const auto outcome = client_->GetObject(request);
    if (!outcome.IsSuccess()) {
      const Aws::S3::S3Error& error = outcome.GetError();
      if (error.GetErrorType() == Aws::S3::S3Errors::NO_SUCH_KEY) return std::nullopt;
      if (error.GetResponseCode() == AwsCode::REQUESTED_RANGE_NOT_SATISFIABLE) return NothingOf(path);
      Explain(path, error);
    }
    const Aws::S3::Model::GetObjectResult& answer = outcome.GetResult();
    return PieceFrom(path, offset, answer.GetContentRange(), TagIn(answer),
                     std::move(dynamic_cast<std::stringstream&>(answer.GetBody())).str());
  }

  ListingPage List(const std::string& folder, bool is_recursive, const std::string& token) override {
    Aws::S3::Model::ListObjectsV2Request request;
    request.WithBucket(bucket_).SetPrefix(KeyPrefixOf(folder));
    if (!is_recursive) request.SetDelimiter("/");
    if (!token.empty()) request.SetContinuationToken(token);
    const auto outcome = client_->ListObjectsV2(request);
    if (!outcome.IsSuccess()) Explain(folder, outcome.GetError());
    const Aws::S3::Model::ListObjectsV2Result& answer = outcome.GetResult();
    ListingPage page{.objects = {}, .next = answer.GetIsTruncated() ? answer.GetNextContinuationToken() : ""};
    if (answer.GetIsTruncated() && page.next.empty())
      Fail("{}: {} gave part of a listing, and no way to ask for the rest; check the server", folder, server());
    for (const Aws::S3::Model::CommonPrefix& prefix : answer.GetCommonPrefixes())
      page.objects.push_back({.key = prefix.GetPrefix()});
    for (const Aws::S3::Model::Object& object : answer.GetContents()) {
      page.objects.push_back(
          {.key = object.GetKey(), .version = {.size = static_cast<uint64_t>(object.GetSize()), .tag = TagIn(object)}});
    }
    return page;
  }

  void Cancel() override { client_->DisableRequestProcessing(); }

 private:
  template <typename Request>
  Request For(const std::string& path) const {
    Request request;
    request.WithBucket(bucket_).SetKey(StoreAddress::Of(path).key);
    return request;
  }

  /// AWS names the region in every answer, even in a refusal or a redirect.
  std::string RegionOfBucket() const {
    const auto outcome = client_->HeadBucket(Aws::S3::Model::HeadBucketRequest().WithBucket(bucket_));
    if (outcome.IsSuccess()) return outcome.GetResult().GetBucketRegion();
    const Aws::Http::HeaderValueCollection& headers = outcome.GetError().GetResponseHeaders();
    const auto region = headers.find("x-amz-bucket-region");
    return region == headers.end() ? "" : region->second;
  }

  std::string server() const { return endpoint_.empty() ? "AWS" : endpoint_; }

  [[noreturn]] void Explain(const std::string& path, const Aws::S3::S3Error& error) const {
    if (error.GetErrorType() == Aws::S3::S3Errors::NO_SUCH_BUCKET)
      Fail("{}: there is no bucket \"{}\" at {}; check its name and AWS_ENDPOINT_URL", path, bucket_, server());
    if (error.GetErrorType() == Aws::S3::S3Errors::NETWORK_CONNECTION) {
      Fail("{}: cannot reach {} ({}); check AWS_ENDPOINT_URL, and that the server is up", path, server(),
           Trim(error.GetMessage()));
    }
    if (error.GetResponseCode() == AwsCode::FORBIDDEN ||
        Among(error.GetExceptionName(), {"ExpiredToken", "InvalidToken"})) {
      throw AccessDenied(fmt::format(
          "{}: access denied by {}; check {}, and that they may read and list the bucket", path, server(),
          has_granted_keys_ ? "the keys that the catalog gives"
                            : "AWS_ACCESS_KEY_ID, AWS_SECRET_ACCESS_KEY and AWS_SESSION_TOKEN, or AWS_PROFILE"));
    }
    Fail("{}: the request to {} failed (status {}: {}); check the location, AWS_REGION and AWS_ENDPOINT_URL", path,
         server(), static_cast<int>(error.GetResponseCode()),
         Trim(error.GetExceptionName() + " " + error.GetMessage()));
  }

  std::string bucket_;
  /// This is empty when the server is AWS itself.
  std::string endpoint_;
  bool has_granted_keys_;
  std::optional<Aws::S3::S3Client> client_;
};

std::unique_ptr<StoreClient> ConnectS3(const StoreAddress& address, const Properties& granted) {
  return std::make_unique<S3Bucket>(address, granted);
}

}  // namespace
}  // namespace tieout

void* TieoutModuleEntry() { return reinterpret_cast<void*>(&tieout::ConnectS3); }
