#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "base/context.h"
#include "connectors/remote/store_login.h"
#include "connectors/storage/cached_object.h"
#include "connectors/storage/object_listings.h"
#include "connectors/storage/request_pool.h"

namespace tieout {

/// Implements `Storage` for S3, Google Cloud Storage and Azure. It creates no client until it is first used.
class ObjectStorage {
 public:
  explicit ObjectStorage(const Context& context);
  ObjectStorage(const ObjectStorage&) = delete;
  ObjectStorage& operator=(const ObjectStorage&) = delete;
  ~ObjectStorage();

  void Grant(std::vector<StoreGrant> grants) { grants_ = std::move(grants); }

  std::optional<Entry> Find(const std::string& location);
  std::vector<Entry> List(const std::string& location);
  /// Lists everything below a folder at once, and keeps the result for `List`.
  void ListTree(const std::string& location);
  void Expect(const std::string& path, Need need, std::optional<uint64_t> size);
  std::shared_ptr<File> TryOpen(const std::string& path);
  void CheckUnchanged(const std::vector<std::string>& paths);

 private:
  /// The answer is null if there is no such object.
  using Opening = RequestPool::Pending<const CachedObject*>;
  using ObjectsByKey = std::map<std::string, const CachedObject*>;

  StoreClient& ClientFor(const std::string& path);
  RequestPool::Pending<ListingPage> StartListing(const std::string& folder, bool is_recursive,
                                                 const std::string& token);
  void ListWhole(const std::string& folder, bool is_recursive);
  Opening StartOpening(const std::string& path, Need need, std::optional<uint64_t> size);
  /// Removes the objects of one bucket that a listing shows to be unchanged.
  void ConfirmByListing(ObjectsByKey& objects);

  const Context* context_;
  std::vector<StoreGrant> grants_;
  std::mutex mutex_;
  std::map<std::pair<std::string, const StoreGrant*>, std::unique_ptr<StoreClient>> clients_;
  BlockCache cache_;
  ObjectListings listings_;
  /// Holds the sizes of the objects that `Find` asked for by name.
  std::map<std::string, uint64_t> sizes_;
  std::map<std::string, Opening> openings_;
  /// Opened objects are kept, so that a file that is opened again reuses its cached blocks.
  std::map<std::string, std::shared_ptr<CachedObject>> objects_;
  /// This member must come last, since its destructor waits for requests that use the other members.
  RequestPool pool_;
};

}  // namespace tieout
