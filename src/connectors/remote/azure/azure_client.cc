#include <algorithm>
#include <azure/core/http/curl_transport.hpp>
#include <azure/identity/default_azure_credential.hpp>
#include <azure/storage/blobs/blob_container_client.hpp>
#include <chrono>
#include <stdexcept>
#include <utility>

#include "base/error.h"
#include "base/module.h"
#include "base/text.h"
#include "base/url.h"
#include "base/web/connection.h"
#include "connectors/remote/settings.h"
#include "connectors/remote/store_address.h"
#include "connectors/remote/store_client.h"

namespace tieout {
namespace {

namespace blobs = Azure::Storage::Blobs;
namespace policies = Azure::Core::Http::Policies;
using AzureCode = Azure::Core::Http::HttpStatusCode;

/// Says where a storage account is, and how to sign in. With neither a key nor a SAS, Microsoft Entra is used.
struct AzureAccount {
  std::string name;
  std::string endpoint;
  std::string key;
  std::string sas;
  /// Names the setting to check if access is denied.
  std::string origin;
};

AzureAccount AccountInConnectionString(const std::string& text, std::string origin) {
  Properties parts;
  for (const std::string& part : Split(text, ';')) {
    const size_t equals = part.find('=');
    if (equals != std::string::npos) parts[AsciiLower(Trim(part.substr(0, equals)))] = Trim(part.substr(equals + 1));
  }
  AzureAccount account{.name = parts["accountname"],
                       .endpoint = parts["blobendpoint"],
                       .key = parts["accountkey"],
                       .sas = parts["sharedaccesssignature"],
                       .origin = std::move(origin)};
  if (account.name.empty() && account.endpoint.empty())
    Fail("{} has neither AccountName nor BlobEndpoint; copy it again from the storage account", account.origin);
  if (account.endpoint.empty() && !parts["endpointsuffix"].empty())
    account.endpoint = fmt::format("https://{}.blob.{}", account.name, parts["endpointsuffix"]);
  // The connection string of a SAS names its account only in the host.
  const std::vector<std::string> labels = Split(account.endpoint.substr(account.endpoint.find("//") + 1), '.');
  if (account.name.empty() && labels.size() > 2 && labels[1] == "blob") account.name = ReplaceAll(labels[0], '/', "");
  return account;
}

AzureAccount AccountInVariables() {
  if (const std::string text = FirstVariable({"AZURE_STORAGE_CONNECTION_STRING"}); !text.empty())
    return AccountInConnectionString(text, "AZURE_STORAGE_CONNECTION_STRING");
  AzureAccount account{.name = FirstVariable({"AZURE_STORAGE_ACCOUNT", "AZURE_STORAGE_ACCOUNT_NAME"}),
                       .endpoint = FirstVariable({"AZURE_STORAGE_SERVICE_ENDPOINT", "AZURE_STORAGE_ENDPOINT"}),
                       .key = FirstVariable({"AZURE_STORAGE_KEY", "AZURE_STORAGE_ACCOUNT_KEY"}),
                       .sas = FirstVariable({"AZURE_STORAGE_SAS_TOKEN"}),
                       .origin = {}};
  account.origin = account.key.empty() ? "AZURE_STORAGE_SAS_TOKEN" : "AZURE_STORAGE_KEY";
  return account;
}

AzureAccount AccountFor(const StoreAddress& address, const Properties& granted) {
  AzureAccount account = AccountInVariables();
  // The two sides may lie in different accounts, and the key of one is no use for the other.
  if (!address.account.empty() && !account.name.empty() && account.name != address.account) account = {};
  if (!address.account.empty()) account.name = address.account;
  const std::string domain = address.domain.empty() ? "core.windows.net" : address.domain;
  const auto grant = [&](const std::string& name) {
    const std::string own = fmt::format("adls.{}.{}", name, account.name);
    return FirstProperty(granted, {own + ".dfs." + domain, own + ".blob." + domain, own, "adls." + name});
  };
  if (!grant("sas-token").empty() || !grant("account-key").empty()) {
    account.sas = grant("sas-token");
    account.key = grant("account-key");
    account.origin = "the credentials that the catalog gives";
  }
  if (account.name.empty() && (account.endpoint.empty() || !account.key.empty())) {
    Fail("{}: no storage account is named; set AZURE_STORAGE_ACCOUNT, or write abfs://{}@ACCOUNT.dfs.core.windows.net",
         address.Store(), address.bucket);
  }
  if (account.endpoint.empty()) account.endpoint = fmt::format("{}.blob.{}", account.name, domain);
  account.endpoint = EndpointFrom(account.endpoint, "the storage account's endpoint", address.Store());
  if (account.sas.starts_with('?')) account.sas.erase(0, 1);
  if (account.key.empty() && account.sas.empty())
    account.origin = "AZURE_STORAGE_KEY, AZURE_STORAGE_SAS_TOKEN or your sign-in to Azure";
  return account;
}

/// The library resumes a cut download for ever, one call deeper each time, until the stack overflows.
class ResumptionLimit final : public policies::HttpPolicy {
 public:
  /// Returns a context under which the requests of one download are counted.
  static Azure::Core::Context Counting(const Azure::Core::Context& calls) {
    return calls.WithValue(kRequests, std::make_shared<int>(0));
  }

  std::unique_ptr<HttpPolicy> Clone() const override { return std::make_unique<ResumptionLimit>(); }

  std::unique_ptr<Azure::Core::Http::RawResponse> Send(Azure::Core::Http::Request& request,
                                                       policies::NextHttpPolicy next,
                                                       const Azure::Core::Context& context) const override {
    std::shared_ptr<int> requests;
    if (context.TryGetValue(kRequests, requests) && ++*requests > kMostRequests)
      throw Azure::Core::Http::TransportException("the connection was cut again and again");
    return next.Send(request, context);
  }

 private:
  static constexpr int kMostRequests = 6;
  static inline const Azure::Core::Context::Key kRequests;
};

blobs::BlobContainerClient ContainerOf(const AzureAccount& account, const std::string& container) {
  Azure::Core::Http::CurlTransportOptions curl;
  curl.CAInfo = CertificateFile();
  curl.NoSignal = true;
  // The SDK leaks the cache of TLS sessions that it makes for each connection.
  curl.EnableCurlSslCaching = false;
  curl.ConnectionTimeout = std::chrono::seconds(4);
  blobs::BlobClientOptions options;
  options.Transport.Transport = std::make_shared<Azure::Core::Http::CurlTransport>(curl);
  options.PerOperationPolicies.push_back(std::make_unique<ResumptionLimit>());
  options.Retry.MaxRetries = 5;
  options.Retry.RetryDelay = std::chrono::milliseconds(100);
  options.Retry.StatusCodes.insert(AzureCode::TooManyRequests);
  const std::string url = account.endpoint + '/' + PercentEncode(container);
  if (!account.key.empty()) {
    return blobs::BlobContainerClient(
        url, std::make_shared<Azure::Storage::StorageSharedKeyCredential>(account.name, account.key), options);
  }
  if (!account.sas.empty()) return blobs::BlobContainerClient(url + '?' + account.sas, options);
  if (Among(AsciiLower(FirstVariable({"AZURE_STORAGE_ANON"})), {"true", "1"}))
    return blobs::BlobContainerClient(url, options);
  Azure::Core::Credentials::TokenCredentialOptions signing_in;
  signing_in.Transport = options.Transport;
  return blobs::BlobContainerClient(url, std::make_shared<Azure::Identity::DefaultAzureCredential>(signing_in),
                                    options);
}

/// An account with a hierarchical namespace shows each folder as an empty blob with this mark.
bool MarksFolder(const Azure::Storage::Metadata& metadata) {
  const auto mark = metadata.find("hdi_isfolder");
  return mark != metadata.end() && AsciiLower(mark->second) == "true";
}

void AddBlobs(const std::vector<blobs::Models::BlobItem>& items, ListingPage& page) {
  for (const blobs::Models::BlobItem& item : items) {
    const std::string tag = item.Details.ETag.HasValue() ? TagWithoutQuotes(item.Details.ETag.ToString()) : "";
    page.objects.push_back({.key = MarksFolder(item.Details.Metadata) ? item.Name + '/' : item.Name,
                            .version = {.size = static_cast<uint64_t>(item.BlobSize), .tag = tag}});
  }
}

class AzureContainer final : public StoreClient {
 public:
  AzureContainer(const StoreAddress& address, const Properties& granted)
      : account_(AccountFor(address, granted)), name_(address.bucket) {
    Explaining(address.Store(), [&] { client_.emplace(ContainerOf(account_, name_)); });
  }

  std::optional<ObjectVersion> VersionOf(const std::string& path) override {
    std::optional<ObjectVersion> version;
    Explaining(path, [&] {
      const blobs::Models::BlobProperties blob = BlobAt(path).GetProperties({}, calls_).Value;
      if (MarksFolder(blob.Metadata)) return;
      version = {.size = static_cast<uint64_t>(blob.BlobSize), .tag = TagWithoutQuotes(blob.ETag.ToString())};
    });
    return version;
  }

  std::optional<ObjectPiece> Get(const std::string& path, uint64_t offset, size_t size) override {
    std::optional<ObjectPiece> piece;
    const AzureCode code = Explaining(path, [&] {
      blobs::DownloadBlobOptions options;
      options.Range = Azure::Core::Http::HttpRange{static_cast<int64_t>(offset), static_cast<int64_t>(size)};
      const blobs::BlobClient client = BlobAt(path);
      const Azure::Core::Context download = ResumptionLimit::Counting(calls_);
      const blobs::Models::DownloadBlobResult blob = client.Download(options, download).Value;
      if (MarksFolder(blob.Details.Metadata)) return;
      // If its connection is cut, the stream asks for the rest through the client, which must outlive it.
      std::string bytes(size, '\0');
      bytes.resize(blob.BodyStream->ReadToCount(reinterpret_cast<uint8_t*>(bytes.data()), size, download));
      piece = PieceFrom(path, offset, fmt::format("bytes {}-/{}", blob.ContentRange.Offset, blob.BlobSize),
                        blob.Details.ETag.ToString(), std::move(bytes));
    });
    return code == AzureCode::RangeNotSatisfiable || code == AzureCode::PreconditionFailed ? NothingOf(path) : piece;
  }

  ListingPage List(const std::string& folder, bool is_recursive, const std::string& token) override {
    blobs::ListBlobsOptions options;
    options.Prefix = KeyPrefixOf(folder);
    options.Include = blobs::Models::ListBlobsIncludeFlags::Metadata;
    if (!token.empty()) options.ContinuationToken = token;
    ListingPage page;
    const auto take = [&](const auto& answer) {
      AddBlobs(answer.Blobs, page);
      page.next = answer.NextPageToken.ValueOr("");
    };
    const AzureCode code = Explaining(folder, [&] {
      if (is_recursive) return take(client_->ListBlobs(options, calls_));
      const blobs::ListBlobsByHierarchyPagedResponse answer = client_->ListBlobsByHierarchy("/", options, calls_);
      take(answer);
      for (const std::string& prefix : answer.BlobPrefixes) page.objects.push_back({.key = prefix});
    });
    if (code != AzureCode::Ok) FailRequest(folder, fmt::format("status {}", static_cast<int>(code)));
    return page;
  }

  void Cancel() override { calls_.Cancel(); }

 private:
  blobs::BlobClient BlobAt(const std::string& path) const { return client_->GetBlobClient(StoreAddress::Of(path).key); }

  [[noreturn]] void FailRequest(const std::string& path, std::string_view detail) const {
    Fail("{}: the request to {} failed ({}); check the location and {}", path, account_.endpoint,
         Trim(detail.substr(0, detail.find('\n'))), account_.origin);
  }

  /// Runs `call`. Returns the status if the blob is missing, too short or replaced, and throws for any other failure.
  AzureCode Explaining(const std::string& path, const std::function<void()>& call) const {
    try {
      call();
      return AzureCode::Ok;
    } catch (const Azure::Core::Http::TransportException& error) {
      Fail("{}: cannot reach {} ({}); check the account's name, and that the server is up", path, account_.endpoint,
           Trim(error.what()));
    } catch (const Azure::Core::RequestFailedException& error) {
      return ExplainStatus(path, error);
    } catch (const Azure::Core::Credentials::AuthenticationException&) {
      Fail(
          "{}: cannot sign in to Azure; set AZURE_STORAGE_KEY or AZURE_STORAGE_SAS_TOKEN, check AZURE_TENANT_ID, "
          "AZURE_CLIENT_ID and AZURE_CLIENT_SECRET, run az login, or set AZURE_STORAGE_ANON=true for a public "
          "container",
          path);
    } catch (const Error&) {
      throw;
    } catch (const std::runtime_error& error) {
      // This is how the library reports a key that is not Base64, and an answer that is not XML.
      FailRequest(path, error.what());
    } catch (const std::logic_error&) {
      FailRequest(path, "the address or the answer is malformed");
    }
  }

  AzureCode ExplainStatus(const std::string& path, const Azure::Core::RequestFailedException& error) const {
    if (error.ErrorCode == "ContainerNotFound")
      Fail("{}: there is no container \"{}\" at {}; check its name and the account", path, name_, account_.endpoint);
    const AzureCode code = error.StatusCode;
    if (code == AzureCode::NotFound || code == AzureCode::RangeNotSatisfiable || code == AzureCode::PreconditionFailed)
      return code;
    // The server's own message is left out, because it may quote the signature.
    const std::string detail = fmt::format("status {} {}", static_cast<int>(code), error.ErrorCode);
    if (code != AzureCode::Unauthorized && code != AzureCode::Forbidden) FailRequest(path, detail);
    throw AccessDenied(
        fmt::format("{}: access denied by {} ({}); check {}, which may have expired or lack the right to "
                    "read and list the container",
                    path, account_.endpoint, Trim(detail), account_.origin));
  }

  AzureAccount account_;
  std::string name_;
  /// A context can be cancelled only if it derives from another.
  Azure::Core::Context calls_ = Azure::Core::Context().WithDeadline((Azure::DateTime::max)());
  std::optional<blobs::BlobContainerClient> client_;
};

std::unique_ptr<StoreClient> ConnectAzure(const StoreAddress& address, const Properties& granted) {
  return std::make_unique<AzureContainer>(address, granted);
}

}  // namespace
}  // namespace tieout

void* TieoutModuleEntry() { return reinterpret_cast<void*>(&tieout::ConnectAzure); }
