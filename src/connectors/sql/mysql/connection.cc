#include "connectors/sql/mysql/connection.h"

#include <errmsg.h>
#include <fcntl.h>
#include <mysql.h>
#include <mysqld_error.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/socket.h>
#include <unistd.h>

#include <condition_variable>
#include <mutex>

#include "connectors/sql/client/connecting.h"
#include "connectors/sql/mysql/login.h"

namespace tieout::mysql {
namespace {

// These settings override the server's. Its sql_select_limit would silently cut a table short, and its time zone would
// shift every TIMESTAMP. GROUP_CONCAT stops at 1,024 bytes by default, and MariaDB allows a gigabyte.
constexpr const char* kSettings =
    "SET NAMES utf8mb4, time_zone = '+00:00', sql_select_limit = 18446744073709551615, net_write_timeout = 3600, "
    "group_concat_max_len = 1073741824, "
    "sql_mode = TRIM(BOTH ',' FROM REPLACE(CONCAT(@@sql_mode, ','), 'PAD_CHAR_TO_FULL_LENGTH,', ''))";

/// MariaDB's headers lack this code.
constexpr unsigned kMysqlTimeout = 3024;

void KeepAlive(int socket) {
  const int on = 1;
  setsockopt(socket, SOL_SOCKET, SO_KEEPALIVE, &on, sizeof(int));
  setsockopt(socket, IPPROTO_TCP, TCP_KEEPIDLE, &kKeepAliveIdleSeconds, sizeof(int));
  setsockopt(socket, IPPROTO_TCP, TCP_KEEPINTVL, &kKeepAliveIntervalSeconds, sizeof(int));
}

/// Stops a session's query from a second connection, and returns whether that worked. A server that is not sending rows
/// would not notice that its client has gone.
bool KillQuery(Address address, uint64_t session) {
  address.timeout_seconds = 1;
  try {
    const std::shared_ptr<st_mysql> handle = LogIn(address);
    return mysql_query(handle.get(), fmt::format("KILL QUERY {}", session).c_str()) == 0;
  } catch (const Error&) {
    return false;
  }
}

}  // namespace

Connection::Connection(const Address& address, const Context& context)
    : address_(address),
      context_(&context),
      place_(address.masked),
      handle_(AwaitInterruptibly(context, [address] { return LogIn(address); })),
      session_(mysql_thread_id(handle())) {
  Query(kSettings);
  Query("SET SESSION TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY");
  socket_ = fcntl(mysql_get_socket(handle()), F_DUPFD_CLOEXEC, 0);
  KeepAlive(socket_);
  watcher_ = std::jthread([this](const std::stop_token& stop) { Watch(stop); });
}

Connection::~Connection() {
  watcher_ = {};
  close(socket_);
  if (is_cut_) KillQuery(address_, session_);
}

void Connection::Watch(const std::stop_token& stop) {
  std::mutex mutex;
  std::condition_variable_any sleeper;
  std::unique_lock lock(mutex);
  try {
    while (!sleeper.wait_for(lock, stop, kWaitSlice, [&] { return stop.stop_requested(); })) context_->CheckInterrupt();
  } catch (const Interrupted&) {
    Cut();
  }
}

void Connection::Cut() {
  is_cut_ = true;
  shutdown(socket_, SHUT_RDWR);
}

void Connection::Stream(const std::string& sql, const std::function<void(std::span<const std::string_view>)>& visit) {
  const bool has_run = mysql_real_query(handle(), sql.data(), sql.size()) == 0;
  const std::unique_ptr<MYSQL_RES, decltype(&mysql_free_result)> result(has_run ? mysql_use_result(handle()) : nullptr,
                                                                        mysql_free_result);
  std::vector<std::string_view> cells(result ? mysql_num_fields(result.get()) : 0);
  try {
    while (MYSQL_ROW row = result ? mysql_fetch_row(result.get()) : nullptr) {
      const auto* const lengths = mysql_fetch_lengths(result.get());
      for (size_t column = 0; column < cells.size(); ++column) cells[column] = {row[column], lengths[column]};
      visit(cells);
    }
  } catch (...) {
    Cut();
    throw;
  }
  if (mysql_errno(handle()) != 0) FailWith(mysql_errno(handle()), mysql_error(handle()));
}

Connection::Rows Connection::Query(const std::string& sql) {
  Rows rows;
  Stream(sql, [&](std::span<const std::string_view> cells) { rows.emplace_back(cells.begin(), cells.end()); });
  return rows;
}

void Connection::FailWith(unsigned code, const std::string& message) const {
  context_->CheckInterrupt();
  switch (code) {
    case ER_NO_SUCH_TABLE:
    case ER_BAD_DB_ERROR: throw MissingTable(fmt::format("{}: the server says: {}", place_, message));
    case ER_NO_DB_ERROR: Fail("{}: no database is named; write mysql://HOST/DATABASE#TABLE or #DATABASE.TABLE", place_);
    case ER_DBACCESS_DENIED_ERROR:
    case ER_TABLEACCESS_DENIED_ERROR:
    case ER_COLUMNACCESS_DENIED_ERROR:
      Fail("{}: no permission ({}); check the name, and that the user has SELECT on it", place_, message);
    case CR_SERVER_GONE_ERROR:
    case CR_SERVER_LOST:
    case CR_SSL_CONNECTION_ERROR:
    case CR_ERR_NET_READ:
    case CR_ERR_NET_WRITE:
    case ER_CONNECTION_KILLED:
    case ER_SERVER_SHUTDOWN:
      Fail("{}: the connection was lost before all was read ({}); check the server and run again", place_, message);
    case kMysqlTimeout:
    case ER_STATEMENT_TIMEOUT:
      Fail("{}: the server says: {}; raise max_execution_time, or MariaDB's max_statement_time, for this user", place_,
           message);
    default: Fail("{}: the server says: {}", place_, message);
  }
}

}  // namespace tieout::mysql
