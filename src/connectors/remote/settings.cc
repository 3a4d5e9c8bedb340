#include "connectors/remote/settings.h"

#include <cstdlib>

#include "base/error.h"
#include "base/url.h"

namespace tieout {

std::string FirstProperty(const Properties& properties, std::initializer_list<std::string> names) {
  for (const std::string& name : names) {
    if (const auto found = properties.find(name); found != properties.end() && !found->second.empty())
      return found->second;
  }
  return {};
}

std::string FirstVariable(std::initializer_list<const char*> names) {
  for (const char* name : names) {
    if (const char* value = std::getenv(name); value != nullptr && *value != '\0') return value;
  }
  return {};
}

std::string EndpointFrom(const std::string& address, const std::string& setting, const std::string& store) {
  if (address.empty()) return {};
  if (address.find_first_of("@?") != std::string::npos)
    Fail("{}: {} takes no user or password, and no query; give the credentials by themselves", store, setting);
  return (SchemeOf(address).empty() ? "https://" : "") + address.substr(0, address.find_last_not_of('/') + 1);
}

}  // namespace tieout
