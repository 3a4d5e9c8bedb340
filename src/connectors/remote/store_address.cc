#include "connectors/remote/store_address.h"

#include <algorithm>
#include <array>

#include "base/error.h"
#include "base/text.h"
#include "base/url.h"

namespace tieout {
namespace {

struct CloudWording {
  std::string_view scheme;
  std::string_view form;
  std::string_view variables;
};

const CloudWording& WordingOf(Cloud cloud) {
  static constexpr std::array<CloudWording, 3> kWordings = {{
      {"s3", "s3://bucket/key", "AWS_ACCESS_KEY_ID, AWS_SECRET_ACCESS_KEY and AWS_ENDPOINT_URL"},
      {"gs", "gs://bucket/key", "GOOGLE_APPLICATION_CREDENTIALS or GOOGLE_OAUTH_ACCESS_TOKEN"},
      {"abfs", "abfs://container@account.dfs.core.windows.net/path",
       "AZURE_STORAGE_SAS_TOKEN, AZURE_STORAGE_KEY or AZURE_STORAGE_CONNECTION_STRING"},
  }};
  return kWordings.at(static_cast<size_t>(cloud));
}

/// Credentials are sent to the host that a path names, so that must be one of Microsoft's.
bool IsAzureDomain(std::string_view domain) {
  return Among(domain, {"core.windows.net", "core.chinacloudapi.cn", "core.usgovcloudapi.net", "fabric.microsoft.com"});
}

}  // namespace

std::optional<Cloud> CloudOf(std::string_view path) {
  const std::string scheme = SchemeOf(path);
  if (Among(scheme, {"s3", "s3a", "s3n"})) return Cloud::kAws;
  if (Among(scheme, {"gs", "gcs"})) return Cloud::kGoogle;
  if (Among(scheme, {"abfs", "abfss", "wasb", "wasbs", "az"})) return Cloud::kAzure;
  return std::nullopt;
}

StoreAddress StoreAddress::Of(std::string_view path) {
  StoreAddress address;
  address.cloud = CloudOf(path).value_or(Cloud::kAws);
  path.remove_prefix(path.find("://") + 3);
  const size_t slash = std::min(path.find('/'), path.size());
  address.bucket = path.substr(0, slash);
  address.key = path.substr(std::min(slash + 1, path.size()));
  const size_t at = address.bucket.find('@');
  if (address.cloud != Cloud::kAzure || at == std::string::npos) return address;
  const std::vector<std::string> labels = Split(AsciiLower(address.bucket.substr(at + 1)), '.');
  if (labels.size() < 3 || !Among(labels[1], {"dfs", "blob"})) return address;
  address.bucket.resize(at);
  address.account = labels[0];
  address.domain = Join(std::span(labels).subspan(2), ".");
  return address;
}

std::string StoreAddress::Store() const {
  return fmt::format("{}://{}{}", WordingOf(cloud).scheme, bucket,
                     domain.empty() ? "" : fmt::format("@{}.dfs.{}", account, domain));
}

void CheckStoreAddress(const std::string& path) {
  const StoreAddress address = StoreAddress::Of(path);
  const CloudWording& wording = WordingOf(address.cloud);
  // A question mark may be a wildcard rather than the start of a query, and a folder such as key=1 may follow it.
  const size_t query = std::min(path.find('?'), path.size());
  const bool has_secrets = MaskUrl(path) != path && path.find('=', query) < path.find('/', query);
  const bool is_azure_host =
      IsAzureDomain(address.domain) && !address.account.empty() &&
      std::ranges::all_of(address.account, [](char c) { return IsWordCharacter(c) || c == '-'; });
  if (has_secrets || address.bucket.find_first_of(":@") != std::string::npos ||
      (!address.domain.empty() && !is_azure_host)) {
    Fail("{} {}:// location takes no keys, {}host or port; write {}, and set {}",
         address.cloud == Cloud::kGoogle ? "a" : "an", wording.scheme, address.cloud == Cloud::kAzure ? "other " : "",
         wording.form, wording.variables);
  }
  const bool is_host =
      address.cloud == Cloud::kAzure && address.domain.empty() && address.bucket.find('.') != std::string::npos;
  if (address.bucket.empty() || is_host || address.bucket.find_first_of("*?[") != std::string::npos)
    Fail("{}: name one {}, as in {}", path, address.cloud == Cloud::kAzure ? "container" : "bucket", wording.form);
}

}  // namespace tieout
