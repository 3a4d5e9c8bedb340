#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace tieout {

enum class Cloud : uint8_t { kAws, kGoogle, kAzure };

/// Returns the cloud whose scheme begins a path, or nothing for any other path.
std::optional<Cloud> CloudOf(std::string_view path);

/// The parts of `s3://bucket/key`, `gs://bucket/key` or `abfs://container@account.dfs.core.windows.net/key`.
struct StoreAddress {
  Cloud cloud = Cloud::kAws;
  /// On Azure, this is the container.
  std::string bucket;
  /// These two are "account" and "core.windows.net". They are empty unless the path names an Azure host.
  std::string account;
  std::string domain;
  std::string key;

  /// Splits a path for which `CloudOf` gives a cloud. It validates nothing.
  static StoreAddress Of(std::string_view path);
  /// Returns the scheme and the bucket, spelt alike for all schemes of one cloud.
  std::string Store() const;
};

/// Refuses a path that names no single bucket, or that contains credentials.
void CheckStoreAddress(const std::string& path);

}  // namespace tieout
