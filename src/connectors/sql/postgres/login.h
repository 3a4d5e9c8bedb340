#pragma once

#include <memory>
#include <string>

struct pg_conn;

namespace tieout::postgres {

/// Blocks until the server has let us in. What the URL leaves out comes from libpq's variables and files.
std::shared_ptr<pg_conn> LogIn(const std::string& url);

}  // namespace tieout::postgres
