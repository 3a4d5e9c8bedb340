#pragma once

#include <memory>
#include <string>

struct pg_conn;

namespace tieout::postgres {

/// Connects and logs in. It blocks, and cannot be interrupted. What the URL leaves out comes from libpq's environment
/// variables and files.
std::shared_ptr<pg_conn> LogIn(const std::string& url);

}  // namespace tieout::postgres
