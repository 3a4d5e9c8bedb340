#include "connectors/storage/location.h"

#include "base/error.h"
#include "base/url.h"

namespace tieout {
namespace {

std::string BucketOf(std::string_view path) {
  const size_t start = path.find("://") + 3;
  return std::string(path.substr(start, path.find('/', start) - start));
}

}  // namespace

bool IsRemote(std::string_view path) {
  const std::string scheme = SchemeOf(path);
  return scheme == "s3" || scheme == "s3a" || scheme == "s3n";
}

void CheckRemoteLocation(const std::string& location) {
  const std::string bucket = BucketOf(location);
  // A question mark may be a wildcard rather than the start of a query, and a folder such as key=1 may follow it.
  const size_t query = std::min(location.find('?'), location.size());
  const bool has_secrets = MaskUrl(location) != location && location.find('=', query) < location.find('/', query);
  if (has_secrets || bucket.find_first_of(":@") != std::string::npos) {
    Fail(
        "an s3:// location takes no keys, host or port; write s3://bucket/key, and set AWS_ACCESS_KEY_ID, "
        "AWS_SECRET_ACCESS_KEY and AWS_ENDPOINT_URL");
  }
  if (bucket.empty() || bucket.find_first_of("*?[") != std::string::npos)
    Fail("{}: name one bucket, as in s3://bucket/key", location);
}

std::string StoreOf(std::string_view path) { return IsRemote(path) ? "s3://" + BucketOf(path) : ""; }

}  // namespace tieout
