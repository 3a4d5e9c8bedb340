#include "connectors/storage/location.h"

#include "base/text.h"
#include "base/url.h"
#include "connectors/remote/store_address.h"

namespace tieout {

bool IsRemote(std::string_view path) { return CloudOf(path).has_value(); }

bool IsWebAddress(std::string_view path) { return Among(SchemeOf(path), {"http", "https"}); }

void CheckRemoteLocation(const std::string& location) { CheckStoreAddress(location); }

std::string StoreOf(std::string_view path) { return IsRemote(path) ? StoreAddress::Of(path).Store() : ""; }

}  // namespace tieout
