#pragma once

#include <memory>

#include "connectors/sql/mysql/address.h"

struct st_mysql;  // NOLINT(readability-identifier-naming): the library's name.

namespace tieout::mysql {

/// Connects and logs in. It blocks, and cannot be interrupted.
std::shared_ptr<st_mysql> LogIn(const Address& address);

}  // namespace tieout::mysql
