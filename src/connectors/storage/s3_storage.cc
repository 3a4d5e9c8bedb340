#include "connectors/storage/s3_storage.h"

#include <utility>

#include "base/error.h"
#include "connectors/storage/location.h"

namespace tieout {

const BucketClient& S3Storage::ClientFor(const std::string& path) {
  context_->CheckInterrupt();
  const std::string bucket = StoreOf(path).substr(std::string_view("s3://").size());
  const std::scoped_lock lock(mutex_);
  return clients_.try_emplace(bucket, bucket).first->second;
}

std::optional<Entry> S3Storage::Find(const std::string& path) { return ClientFor(path).Find(path); }

std::vector<Entry> S3Storage::List(const std::string& folder) {
  {
    const std::scoped_lock lock(mutex_);
    if (const auto listed = listings_.find(folder); listed != listings_.end()) return listed->second;
  }
  return ClientFor(folder).List(folder, /*is_recursive=*/false);
}

void S3Storage::ListTree(const std::string& folder) {
  const BucketClient& client = ClientFor(folder);
  const std::scoped_lock lock(mutex_);
  if (listings_.contains(folder)) return;
  std::map<std::string, std::vector<Entry>> tree = {{folder, {}}};
  for (Entry& entry : client.List(folder, /*is_recursive=*/true)) {
    if (entry.is_folder()) tree.try_emplace(entry.path);
    std::vector<Entry>& siblings = tree[entry.path.substr(0, entry.path.rfind('/'))];
    siblings.push_back(std::move(entry));
  }
  listings_.merge(tree);
}

std::shared_ptr<CachedObject> S3Storage::Opened(const std::string& path) {
  const std::scoped_lock lock(mutex_);
  const auto found = objects_.find(path);
  return found == objects_.end() ? nullptr : found->second;
}

std::shared_ptr<File> S3Storage::TryOpen(const std::string& path) {
  if (std::shared_ptr<CachedObject> object = Opened(path)) return object;
  const BucketClient& client = ClientFor(path);
  const std::optional<BucketClient::Version> version = client.VersionOf(path);
  if (!version) return nullptr;
  const auto object = std::make_shared<CachedObject>(path, *version, client, cache_, *context_);
  const std::scoped_lock lock(mutex_);
  return objects_.try_emplace(path, object).first->second;
}

void S3Storage::CheckUnchanged(const std::string& path) {
  if (const std::shared_ptr<CachedObject> object = Opened(path)) object->CheckWithServer();
}

}  // namespace tieout
