#include "connectors/remote/store_login.h"

#include <mutex>
#include <utility>
#include <vector>

#include "base/module.h"
#include "connectors/remote/gcs_client.h"

namespace tieout {
namespace {

std::unique_ptr<StoreClient> ConnectCloud(const StoreAddress& address, const Properties& granted) {
  if (address.cloud == Cloud::kGoogle) return ConnectGcs(address, granted);
  return EntryOfModule<decltype(ConnectGcs)>(address.cloud == Cloud::kAws ? "s3" : "azure")(address, granted);
}

class RenewingClient final : public StoreClient {
 public:
  RenewingClient(StoreAddress address, StoreGrant grant) : address_(std::move(address)), grant_(std::move(grant)) {
    clients_.push_back(ConnectCloud(address_, grant_.properties));
  }

  std::optional<ObjectVersion> VersionOf(const std::string& path) override {
    return Calling<std::optional<ObjectVersion>>([&](StoreClient& client) { return client.VersionOf(path); });
  }
  std::optional<ObjectPiece> Get(const std::string& path, uint64_t offset, size_t size) override {
    return Calling<std::optional<ObjectPiece>>([&](StoreClient& client) { return client.Get(path, offset, size); });
  }
  ListingPage List(const std::string& folder, bool is_recursive, const std::string& token) override {
    return Calling<ListingPage>([&](StoreClient& client) { return client.List(folder, is_recursive, token); });
  }

  void Cancel() override {
    const std::scoped_lock lock(mutex_);
    for (const std::unique_ptr<StoreClient>& client : clients_) client->Cancel();
  }

 private:
  template <typename Answer>
  Answer Calling(const std::function<Answer(StoreClient&)>& call) {
    StoreClient& client = Latest(nullptr);
    try {
      return call(client);
    } catch (const AccessDenied&) {
      StoreClient& renewed = Latest(&client);
      if (&renewed == &client) throw;
      return call(renewed);
    }
  }

  /// Of all the requests that one client was refused, only the first renews the grant.
  StoreClient& Latest(const StoreClient* refused) {
    const std::scoped_lock lock(mutex_);
    if (clients_.back().get() == refused) {
      if (Properties fresh = grant_.renew(); fresh != grant_.properties) {
        clients_.push_back(ConnectCloud(address_, fresh));
        grant_.properties = std::move(fresh);
      }
    }
    return *clients_.back();
  }

  StoreAddress address_;
  StoreGrant grant_;
  std::mutex mutex_;
  /// The earlier ones are kept, because requests may still be using them.
  std::vector<std::unique_ptr<StoreClient>> clients_;
};

}  // namespace

std::unique_ptr<StoreClient> ConnectStore(const StoreAddress& address, const StoreGrant& grant) {
  if (!grant.renew) return ConnectCloud(address, grant.properties);
  return std::make_unique<RenewingClient>(address, grant);
}

}  // namespace tieout
