#pragma once

#include <initializer_list>
#include <map>
#include <string>

namespace tieout {

/// Holds settings under the names that Iceberg gives them, such as `s3.access-key-id`.
using Properties = std::map<std::string, std::string>;

/// Returns the first of these properties that is not empty, or "".
std::string FirstProperty(const Properties& properties, std::initializer_list<std::string> names);
/// Returns the first of these environment variables that is not empty, or "".
std::string FirstVariable(std::initializer_list<const char*> names);
/// Returns a server's address with a scheme and without a trailing slash. `setting` says where it was given.
std::string EndpointFrom(const std::string& address, const std::string& setting, const std::string& store);

}  // namespace tieout
