#pragma once

#include <memory>

#include "connectors/sql/mysql/address.h"

struct st_mysql;  // NOLINT(readability-identifier-naming): the library's name.

namespace tieout::mysql {

/// Blocks until the server has let us in.
std::shared_ptr<st_mysql> LogIn(const Address& address);

}  // namespace tieout::mysql
