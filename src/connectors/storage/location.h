#pragma once

#include <string>
#include <string_view>

namespace tieout {

/// Returns whether a path names an object in a remote store, such as `s3://bucket/key`, `gs://…` or `abfs://…`.
bool IsRemote(std::string_view path);
/// Returns whether a location begins with `http://` or `https://`. It names one file, and `Storage` does not take it.
bool IsWebAddress(std::string_view path);
/// Returns the scheme and bucket of a remote path, spelt alike for all paths of that bucket. It is "" for a local path.
std::string StoreOf(std::string_view path);
/// Refuses a remote location that names no single bucket, or that contains credentials, which every message would
/// repeat.
void CheckRemoteLocation(const std::string& location);

}  // namespace tieout
