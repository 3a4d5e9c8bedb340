#include "connectors/storage/object_storage.h"

#include <algorithm>
#include <exception>
#include <iterator>

#include "base/error.h"
#include "connectors/storage/location.h"

namespace tieout {
namespace {

std::string WithoutEndSlash(const std::string& path) { return path.substr(0, path.find_last_not_of('/') + 1); }

/// Spells a path alike for all the schemes of its cloud.
std::string Canonical(const std::string& path) {
  return IsRemote(path) ? StoreOf(path) + '/' + StoreAddress::Of(path).key : path;
}

}  // namespace

ObjectStorage::ObjectStorage(const Context& context) : context_(&context), cache_(context), pool_(context) {}

ObjectStorage::~ObjectStorage() {
  for (const auto& [store, client] : clients_) {
    if (client) client->Cancel();
  }
}

StoreClient& ObjectStorage::ClientFor(const std::string& path) {
  context_->CheckInterrupt();
  const StoreGrant* best = nullptr;
  for (const StoreGrant& grant : grants_) {
    const bool applies = (Canonical(path) + '/').starts_with(Canonical(grant.prefix));
    if (applies && (best == nullptr || grant.prefix.size() > best->prefix.size())) best = &grant;
  }
  const std::scoped_lock lock(mutex_);
  std::unique_ptr<StoreClient>& client = clients_[{StoreOf(path), best}];
  if (!client) {
    CheckStoreAddress(path.substr(0, path.find('/', path.find("://") + 3)));
    client = ConnectStore(StoreAddress::Of(path), best != nullptr ? *best : StoreGrant());
  }
  return *client;
}

RequestPool::Pending<ListingPage> ObjectStorage::StartListing(const std::string& folder, bool is_recursive,
                                                              const std::string& token) {
  return pool_.Start([client = &ClientFor(folder), folder, is_recursive, token] {
    ListingPage page = client->List(folder, is_recursive, token);
    if (!token.empty() && page.next == token) Fail("{}: its listing never ends; check the server", folder);
    return page;
  });
}

std::optional<Entry> ObjectStorage::Find(const std::string& location) {
  const std::string path = WithoutEndSlash(location);
  if (std::optional<Entry> listed; listings_.Knows(path, listed)) return listed;
  // The path may name an object or a folder, and asking for both at once saves a round trip.
  const RequestPool::Pending<ListingPage> listing = StartListing(path, /*is_recursive=*/false, "");
  const bool is_bucket = StoreAddress::Of(path).key.empty();
  std::exception_ptr refusal;
  try {
    const auto ask = [client = &ClientFor(path), path] { return client->VersionOf(path); };
    if (const std::optional<ObjectVersion> version = is_bucket ? std::nullopt : pool_.Await(pool_.Start(ask))) {
      const std::scoped_lock lock(mutex_);
      sizes_[path] = version->size;
      return Entry{.path = path, .size = version->size};
    }
  } catch (const AccessDenied&) {
    // The user's rights may begin only below the folder.
    refusal = std::current_exception();
  }
  ListingPage page = pool_.Await(listing);
  while (page.objects.empty() && !page.next.empty()) page = pool_.Await(StartListing(path, false, page.next));
  if (page.next.empty()) listings_.Add(path, page.objects, /*is_recursive=*/false);
  if (is_bucket || !page.objects.empty()) return Entry{.path = path, .kind = Entry::Kind::kFolder};
  if (refusal) std::rethrow_exception(refusal);
  return std::nullopt;
}

void ObjectStorage::ListWhole(const std::string& folder, bool is_recursive) {
  std::vector<ListedObject> objects;
  std::string token;
  do {
    ListingPage page = pool_.Await(StartListing(folder, is_recursive, token));
    std::ranges::move(page.objects, std::back_inserter(objects));
    token = std::move(page.next);
  } while (!token.empty());
  listings_.Add(folder, objects, is_recursive);
}

std::vector<Entry> ObjectStorage::List(const std::string& location) {
  const std::string folder = WithoutEndSlash(location);
  if (std::optional<std::vector<Entry>> children = listings_.Children(folder)) return std::move(*children);
  ListWhole(folder, /*is_recursive=*/false);
  return listings_.Children(folder).value_or(std::vector<Entry>());
}

void ObjectStorage::ListTree(const std::string& location) {
  const std::string folder = WithoutEndSlash(location);
  if (!listings_.HasTree(folder)) ListWhole(folder, /*is_recursive=*/true);
}

ObjectStorage::Opening ObjectStorage::StartOpening(const std::string& path, Need need, std::optional<uint64_t> size) {
  StoreClient* const client = &ClientFor(path);
  if (std::optional<Entry> listed; !size && listings_.Knows(path, listed) && listed) size = listed->size;
  const std::scoped_lock lock(mutex_);
  if (const auto known = openings_.find(path); known != openings_.end()) return known->second;
  if (const auto found = sizes_.find(path); !size && found != sizes_.end()) size = found->second;
  // The first bytes also bring the object's true size and version, so no request is spent on those.
  const CachedObject::Range first = CachedObject::FirstRange(path, size, need);
  const auto open = [this, client, path, need, first]() -> const CachedObject* {
    const std::optional<ObjectPiece> piece = client->Get(path, first.begin, first.end - first.begin);
    if (!piece) return nullptr;
    const auto object =
        std::make_shared<CachedObject>(path, CachedObject::Means{client, &pool_, &cache_}, first.begin, *piece);
    {
      const std::scoped_lock keeping(mutex_);
      objects_[path] = object;
    }
    object->Prepare(need);
    return object.get();
  };
  return openings_[path] = pool_.Start(open, first.end - first.begin);
}

void ObjectStorage::Expect(const std::string& path, Need need, std::optional<uint64_t> size) {
  StartOpening(path, need, size);
  std::unique_lock lock(mutex_);
  const auto opened = objects_.find(path);
  if (opened == objects_.end()) return;
  lock.unlock();
  opened->second->Prepare(need);
}

std::shared_ptr<File> ObjectStorage::TryOpen(const std::string& path) {
  if (pool_.Await(StartOpening(path, Need::kEnds, std::nullopt)) == nullptr) return nullptr;
  const std::scoped_lock lock(mutex_);
  return objects_.at(path);
}

void ObjectStorage::ConfirmByListing(ObjectsByKey& objects) {
  constexpr size_t kFewObjects = 8;
  if (objects.size() <= kFewObjects) return;
  const std::string& first = objects.begin()->first;
  const std::string shared(first.begin(), std::ranges::mismatch(first, objects.rbegin()->first).in1);
  const std::string folder =
      WithoutEndSlash(PathIn(StoreOf(objects.begin()->second->name()), shared.substr(0, shared.rfind('/') + 1)));
  // The folder may hold far more than the table. So it is listed for no more round trips than asking for each takes.
  std::string token;
  for (size_t pages = 0; pages * pool_.width() < objects.size() && (pages == 0 || !token.empty()); ++pages) {
    ListingPage page;
    try {
      page = pool_.Await(StartListing(folder, /*is_recursive=*/true, token));
    } catch (const Error&) {
      // The user may be allowed to read the objects but not to list them.
      return;
    }
    for (const ListedObject& listed : page.objects) {
      const auto found = objects.find(listed.key);
      if (found != objects.end() && found->second->version() == listed.version) objects.erase(found);
    }
    token = page.next;
  }
}

void ObjectStorage::CheckUnchanged(const std::vector<std::string>& paths) {
  std::map<std::string, ObjectsByKey> stores;
  for (const std::string& path : paths) {
    const std::scoped_lock lock(mutex_);
    if (const auto opened = objects_.find(path); opened != objects_.end())
      stores[StoreOf(path)][StoreAddress::Of(path).key] = opened->second.get();
  }
  std::vector<std::pair<const CachedObject*, RequestPool::Pending<std::optional<ObjectVersion>>>> asked;
  for (auto& [store, objects] : stores) {
    ConfirmByListing(objects);
    for (const auto& [key, object] : objects) {
      const std::string& path = object->name();
      asked.emplace_back(object, pool_.Start([client = &ClientFor(path), path] { return client->VersionOf(path); }));
    }
  }
  for (const auto& [object, version] : asked) object->CheckVersion(pool_.Await(version));
}

}  // namespace tieout
