#include "connectors/sql/odbc/connection.h"

#include <array>
#include <utility>

#include "connectors/sql/client/connecting.h"
#include "connectors/sql/odbc/statement.h"

namespace tieout::odbc {
namespace {

constexpr uint16_t kDbmsName = 17;
constexpr uint16_t kDbmsVersion = 18;
constexpr uint16_t kIdentifierQuote = 29;
constexpr int32_t kAccessMode = 101;
constexpr uintptr_t kReadOnly = 1;
constexpr int32_t kAutocommit = 102;

}  // namespace

Connection::Connection(const Address& address, const Context& context)
    : address_(address),
      context_(&context),
      place_(address.masked),
      login_(AwaitInterruptibly(context, [address] { return std::make_unique<Login>(address); })),
      watcher_(api(), context),
      vendor_(Vendor::Of(Info(kDbmsName), Info(kIdentifierQuote))),
      product_(Info(kDbmsName) + ' ' + Info(kDbmsVersion)) {
  for (const std::string& sql : vendor_.settings) Query(sql);
  for (const auto& [sql, expected, fix] : vendor_.probes) {
    const Rows rows = Query(sql);
    if (!rows.empty() && rows[0].at(0) != expected) Fail("{}: the driver changes text on its way; {}", place_, fix);
  }
  // Few drivers enforce the read-only mode, so autocommit is turned off too. A database may have no transactions.
  api().set_connect_attr(handle(), kAccessMode, kReadOnly, 0);
  api().set_connect_attr(handle(), kAutocommit, 0, 0);
}

std::string Connection::Info(uint16_t what) const {
  std::array<char, 256> text = {};
  int16_t length = 0;
  return Succeeded(api().get_info(handle(), what, text.data(), text.size() - 1, &length)) ? text.data() : "";
}

void Connection::Begin(std::string place) {
  place_ = std::move(place);
  if (!vendor_.begin.empty()) Query(vendor_.begin);
}

void Connection::End() {
  if (Succeeded(login_->RollBack())) return;
  // A driver may take a lost connection for the end of the rows, and only notice now.
  if (Diagnosis::Of(api(), HandleKind::kConnection, handle(), address_).Has("08"))
    FailWith(HandleKind::kConnection, handle());
}

Rows Connection::Query(const std::string& sql) {
  Statement statement(*this);
  statement.Execute(sql);
  return statement.AllRows();
}

Diagnosis Connection::Diagnose(Handle statement) const {
  return Diagnosis::Of(api(), HandleKind::kStatement, statement, address_);
}

void Connection::FailWith(HandleKind kind, Handle handle) const {
  context_->CheckInterrupt();
  const Diagnosis diagnosis = Diagnosis::Of(api(), kind, handle, address_);
  if (diagnosis.Has("08")) {
    Fail("{}: the connection was lost before all was read ({}); check the server and run again", place_,
         diagnosis.message);
  }
  const std::string message = fmt::format("{}: the server says: {}", place_, diagnosis.message);
  // After ODBC's own state come those of PostgreSQL and Db2. SQLite's driver has one state for everything.
  if (diagnosis.Has("42S02") || diagnosis.Has("42P01") || diagnosis.Has("42704") ||
      diagnosis.message.find("no such table") != std::string::npos)
    throw MissingTable(message);
  throw Error(message);
}

}  // namespace tieout::odbc
