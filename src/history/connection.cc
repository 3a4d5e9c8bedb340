#include "history/connection.h"

#include <sqlite3.h>

#include <filesystem>
#include <utility>

#include "base/error.h"

namespace tieout {

int64_t Connection::Row::Integer() { return sqlite3_column_int64(statement_, next_++); }
double Connection::Row::Real() { return sqlite3_column_double(statement_, next_++); }

std::optional<std::string> Connection::Row::TextOrNull() {
  const int column = next_++;
  const auto* const text = reinterpret_cast<const char*>(sqlite3_column_text(statement_, column));
  if (text == nullptr) return std::nullopt;
  return std::string(text, static_cast<size_t>(sqlite3_column_bytes(statement_, column)));
}

Connection::Connection(std::string path) : path_(std::move(path)), handle_(nullptr, sqlite3_close) {
  sqlite3* handle = nullptr;
  // The path is made absolute so that SQLite never takes it for a URI or for :memory:.
  const int status = sqlite3_open_v2(std::filesystem::absolute(path_).c_str(), &handle, SQLITE_OPEN_READWRITE, nullptr);
  handle_.reset(handle);
  Check(status);
  constexpr int kPatienceMilliseconds = 60'000;
  sqlite3_busy_timeout(handle, kPatienceMilliseconds);
  RunScript("PRAGMA foreign_keys = ON");
}

void Connection::Check(int status) const {
  if (status == SQLITE_OK || status == SQLITE_DONE) return;
  const Message advice = status == SQLITE_BUSY
                             ? "another program has held it for a minute, so end that or try again"
                             : Message::Format("check the file and its disk, or name another with {}", "store"_option);
  Fail("{}: cannot use this history: {}; {}", path_, sqlite3_errmsg(handle_.get()), advice);
}

void Connection::RunScript(const std::string& script) {
  Check(sqlite3_exec(handle_.get(), script.c_str(), nullptr, nullptr, nullptr));
}

void Connection::Run(const std::string& sql, const std::vector<Parameter>& parameters,
                     const std::function<void(Row)>& visit) {
  sqlite3_stmt* prepared = nullptr;
  Check(sqlite3_prepare_v2(handle_.get(), sql.c_str(), -1, &prepared, nullptr));
  const std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)> statement(prepared, sqlite3_finalize);
  int place = 0;
  for (const Parameter& parameter : parameters) {
    ++place;
    if (const auto* const integer = std::get_if<int64_t>(&parameter)) {
      Check(sqlite3_bind_int64(prepared, place, *integer));
    } else if (const auto* const real = std::get_if<double>(&parameter)) {
      Check(sqlite3_bind_double(prepared, place, *real));
    } else if (const auto& text = std::get<std::optional<std::string>>(parameter)) {
      Check(sqlite3_bind_text64(prepared, place, text->data(), text->size(), SQLITE_STATIC, SQLITE_UTF8));
    }
  }
  int status = 0;
  while ((status = sqlite3_step(prepared)) == SQLITE_ROW) {
    if (visit) visit(Row(prepared));
  }
  Check(status);
}

int64_t Connection::Integer(const std::string& sql, const std::vector<Parameter>& parameters) {
  int64_t integer = 0;
  Run(sql, parameters, [&](Row row) { integer = row.Integer(); });
  return integer;
}

void Connection::Transact(const std::function<void()>& work) {
  RunScript("BEGIN IMMEDIATE");
  try {
    work();
    RunScript("COMMIT");
  } catch (...) {
    sqlite3_exec(handle_.get(), "ROLLBACK", nullptr, nullptr, nullptr);
    throw;
  }
}

}  // namespace tieout
