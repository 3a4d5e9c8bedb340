#include "connectors/sql/sqlite/connection.h"

#include <sqlite3.h>

#include <new>
#include <thread>

#include "base/error.h"
#include "base/file.h"
#include "base/url.h"

namespace tieout {
namespace {

constexpr std::chrono::seconds kBusyTimeout(5);
constexpr std::chrono::milliseconds kBusyRetryDelay(20);
/// SQLite's virtual machine runs this many steps between checks of the stop signal, in well under a millisecond.
constexpr int kStepsPerInterruptCheck = 10'000;

}  // namespace

SqliteConnection::SqliteConnection(std::string path, Context& context)
    : path_(std::move(path)), context_(&context), handle_(nullptr, sqlite3_close_v2) {
  int status = Begin(false);
  // A file in WAL mode needs two more files beside it, which cannot be created in a read-only folder. If it has no log,
  // it is complete by itself and can be opened as immutable.
  std::error_code ignored;
  const bool is_immutable = (status == SQLITE_CANTOPEN || status == SQLITE_READONLY) &&
                            !std::filesystem::exists(std::filesystem::canonical(path_, ignored) += "-wal", ignored) &&
                            sqlite3_extended_errcode(handle_.get()) != SQLITE_READONLY_ROLLBACK;
  if (is_immutable) status = Begin(true);
  if (status != SQLITE_OK) Complain(path_);

  SqliteStatement mode(*this, path_, "SELECT * FROM pragma_journal_mode");
  // The file's lock is not enough, because POSIX drops it when this process closes any descriptor of the file.
  if (is_immutable || !mode.Step() || mode.Cell(0).bytes != "wal") stamp_ = StampNow();
  RefuseCutPage();
}

/// Throws if the file ends within a page. SQLite notices missing pages, but pads a truncated last page with zeros.
void SqliteConnection::RefuseCutPage() const {
  SqliteStatement pages(*this, path_, "SELECT page_size, page_count FROM pragma_page_size, pragma_page_count");
  if (!pages.Step()) return;
  const auto page_size = static_cast<uintmax_t>(pages.Cell(0).integer);
  const uintmax_t size = StampNow().first;
  if (size % page_size != 0 && size / page_size < static_cast<uintmax_t>(pages.Cell(1).integer))
    Fail("{} ends in the middle of a page; the file is cut short, so copy it again", path_);
}

bool SqliteConnection::TakesNameForText(const std::string& sql) const {
  int was_lenient = 0;
  sqlite3_db_config(handle_.get(), SQLITE_DBCONFIG_DQS_DML, -1, &was_lenient);
  sqlite3_db_config(handle_.get(), SQLITE_DBCONFIG_DQS_DML, 0, nullptr);
  sqlite3_stmt* prepared = nullptr;
  const int status = sqlite3_prepare_v2(handle_.get(), sql.c_str(), -1, &prepared, nullptr);
  sqlite3_finalize(prepared);
  sqlite3_db_config(handle_.get(), SQLITE_DBCONFIG_DQS_DML, was_lenient, nullptr);
  return status == SQLITE_ERROR;
}

int SqliteConnection::Begin(bool is_immutable) {
  const std::string uri =
      "file:" + PercentEncode(std::filesystem::absolute(path_).string()) + (is_immutable ? "?immutable=1" : "");
  sqlite3* opened = nullptr;
  const int status =
      sqlite3_open_v2(uri.c_str(), &opened, SQLITE_OPEN_READONLY | SQLITE_OPEN_URI | SQLITE_OPEN_NOMUTEX, nullptr);
  handle_.reset(opened);
  if (status != SQLITE_OK) return status;
  sqlite3_busy_handler(
      opened,
      [](void* self, int attempts) {
        return static_cast<int>(static_cast<SqliteConnection*>(self)->WaitsForWriter(attempts));
      },
      this);
  sqlite3_progress_handler(
      opened, kStepsPerInterruptCheck,
      [](void* self) { return static_cast<int>(static_cast<SqliteConnection*>(self)->IsInterrupted()); }, this);
  // A transaction takes its snapshot at its first read.
  return sqlite3_exec(opened, "BEGIN; SELECT 1 FROM sqlite_schema LIMIT 1", nullptr, nullptr, nullptr);
}

SqliteConnection::Stamp SqliteConnection::StampNow() const {
  std::error_code ignored;
  return {std::filesystem::file_size(path_, ignored), std::filesystem::last_write_time(path_, ignored)};
}

void SqliteConnection::CheckUnchanged() const {
  if (stamp_ && *stamp_ != StampNow()) FailChanged(path_);
}

bool SqliteConnection::IsInterrupted() const {
  try {
    context_->CheckInterrupt();
    return false;
  } catch (const Interrupted&) {
    return true;
  }
}

bool SqliteConnection::WaitsForWriter(int attempts) const {
  if (attempts * kBusyRetryDelay >= kBusyTimeout || IsInterrupted()) return false;
  std::this_thread::sleep_for(kBusyRetryDelay);
  return true;
}

void SqliteConnection::Complain(const std::string& name) const {
  context_->CheckInterrupt();
  CheckUnchanged();
  const std::string reason = sqlite3_errmsg(handle_.get());
  if (sqlite3_extended_errcode(handle_.get()) == SQLITE_READONLY_ROLLBACK)
    Fail("{}: a write to it was broken off; open it once with sqlite3, which rolls that back", name);
  switch (sqlite3_errcode(handle_.get())) {
    case SQLITE_NOMEM: throw std::bad_alloc();
    case SQLITE_BUSY:
      Fail("{}: a writer has kept the database locked for {} s; try again when it is done", name, kBusyTimeout.count());
    case SQLITE_CORRUPT:
    case SQLITE_NOTADB: Fail("{}: {}; the file is damaged or cut short, so copy it again", name, reason);
    default: Fail("{}: SQLite says: {}", name, reason);
  }
}

SqliteStatement::SqliteStatement(const SqliteConnection& connection, std::string name, const std::string& sql,
                                 const std::vector<std::string>& parameters)
    : connection_(&connection), name_(std::move(name)), handle_(nullptr, sqlite3_finalize) {
  sqlite3_stmt* prepared = nullptr;
  if (sqlite3_prepare_v2(connection.handle_.get(), sql.c_str(), -1, &prepared, nullptr) != SQLITE_OK)
    connection.Complain(name_);
  handle_.reset(prepared);
  if (sqlite3_stmt_readonly(prepared) == 0)
    Fail("{}: this statement writes, and tieout only reads; give a SELECT", name_);
  // SQLite would treat an unbound parameter as NULL.
  if (std::cmp_not_equal(sqlite3_bind_parameter_count(prepared), parameters.size()))
    Fail("{}: the query has a parameter; write its value in its place", name_);
  for (size_t i = 0; i < parameters.size(); ++i) {
    if (sqlite3_bind_text(prepared, static_cast<int>(i + 1), parameters[i].c_str(), -1, SQLITE_TRANSIENT) != SQLITE_OK)
      connection.Complain(name_);
  }
}

int SqliteStatement::column_count() const { return sqlite3_column_count(handle_.get()); }

std::string SqliteStatement::NameOf(int column) const {
  const char* const name = sqlite3_column_name(handle_.get(), column);
  if (name == nullptr) throw std::bad_alloc();
  return name;
}

std::string SqliteStatement::DeclaredTypeOf(int column) const {
  const char* const type = sqlite3_column_decltype(handle_.get(), column);
  return type == nullptr ? "" : type;
}

bool SqliteStatement::Step() {
  const int status = sqlite3_step(handle_.get());
  if (status != SQLITE_ROW && status != SQLITE_DONE) connection_->Complain(name_);
  return status == SQLITE_ROW;
}

SqliteCell SqliteStatement::Cell(int column) const {
  // This makes one call on the statement rather than three. The value needs no lock, because no other thread uses the
  // connection.
  sqlite3_value* const value = sqlite3_column_value(handle_.get(), column);
  const auto with_bytes = [value](SqliteCell::Kind kind, const void* bytes) {
    const auto size = static_cast<size_t>(sqlite3_value_bytes(value));
    if (bytes == nullptr && (size > 0 || kind == SqliteCell::kText)) throw std::bad_alloc();
    return SqliteCell{.kind = kind, .bytes = {static_cast<const char*>(bytes), size}};
  };
  switch (sqlite3_value_type(value)) {
    case SQLITE_INTEGER: return {.kind = SqliteCell::kInteger, .integer = sqlite3_value_int64(value)};
    case SQLITE_FLOAT: return {.kind = SqliteCell::kReal, .real = sqlite3_value_double(value)};
    case SQLITE_TEXT: return with_bytes(SqliteCell::kText, sqlite3_value_text(value));
    case SQLITE_BLOB: return with_bytes(SqliteCell::kBlob, sqlite3_value_blob(value));
    default: return {};
  }
}

}  // namespace tieout
