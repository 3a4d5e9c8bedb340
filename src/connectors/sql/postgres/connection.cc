#include "connectors/sql/postgres/connection.h"

#include <libpq-fe.h>
#include <poll.h>

#include <chrono>
#include <utility>

#include "base/text.h"
#include "connectors/sql/client/connecting.h"
#include "connectors/sql/postgres/login.h"

namespace tieout::postgres {
namespace {

// These settings are local to the transaction, so that a pooler's other clients are not affected. lc_monetary is left
// alone, because it says how many digits of money are a fraction. A limit on GIN searches would drop rows at random.
constexpr std::string_view kUsualSettings = "SET LOCAL TimeZone = 'UTC'";
constexpr std::string_view kPostgresSettings =
    "SET LOCAL DateStyle = ISO; SET LOCAL IntervalStyle = postgres; SET LOCAL extra_float_digits = 3; "
    "SET LOCAL bytea_output = hex; SET LOCAL synchronize_seqscans = off; SET LOCAL gin_fuzzy_search_limit = 0";

bool AwaitSocket(int socket, short events) {
  pollfd wanted{.fd = socket, .events = events, .revents = 0};
  return poll(&wanted, 1, static_cast<int>(kWaitSlice.count())) > 0;
}

std::string FieldOf(const PGresult* result, int field) {
  const char* text = PQresultErrorField(result, field);
  return text == nullptr ? "" : text;
}

/// Asks the server to cancel the running statement, since a server that is not sending rows would not notice that its
/// client has gone. It gives up soon if the server does not answer.
void Cancel(PGconn* connection) {
  const std::unique_ptr<PGcancelConn, decltype(&PQcancelFinish)> request(PQcancelCreate(connection), PQcancelFinish);
  if (PQcancelStart(request.get()) == 0) return;
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::milliseconds(400);
  PostgresPollingStatusType status = PGRES_POLLING_WRITING;
  while (status != PGRES_POLLING_OK && status != PGRES_POLLING_FAILED && std::chrono::steady_clock::now() < deadline) {
    if (AwaitSocket(PQcancelSocket(request.get()), status == PGRES_POLLING_READING ? POLLIN : POLLOUT))
      status = PQcancelPoll(request.get());
  }
}

}  // namespace

Connection::Connection(const std::string& url, const Context& context)
    : context_(&context), handle_(AwaitInterruptibly(context, [url] { return LogIn(url); })) {}

Connection::~Connection() {
  if (PQtransactionStatus(handle_.get()) == PQTRANS_ACTIVE) Cancel(handle_.get());
}

int Connection::server_version() const { return PQserverVersion(handle_.get()); }

int Connection::socket() const { return PQsocket(handle_.get()); }

std::string_view Connection::ServerEncoding() const {
  const char* encoding = PQparameterStatus(handle_.get(), "server_encoding");
  return encoding == nullptr ? "" : encoding;
}

bool Connection::stores_text_as_read() const { return Among(ServerEncoding(), {"UTF8", "SQL_ASCII"}); }

void Connection::Begin(std::string place, Snapshots snapshots, bool is_genuine) {
  place_ = std::move(place);
  // A SQL_ASCII database may hold any bytes, and would refuse to send invalid ones as UTF-8.
  Command(fmt::format("BEGIN ISOLATION LEVEL {} READ ONLY; SET LOCAL client_encoding = '{}'; {}; {}",
                      snapshots == Snapshots::kOne ? "REPEATABLE READ" : "READ COMMITTED",
                      ServerEncoding() == "SQL_ASCII" ? "SQL_ASCII" : "UTF8", kUsualSettings,
                      is_genuine ? kPostgresSettings : ""));
}

void Connection::LimitWaiting(std::optional<std::chrono::seconds> patience) {
  deadline_ = patience ? std::optional(std::chrono::steady_clock::now() + *patience) : std::nullopt;
}

void Connection::Command(const std::string& sql) { Finish(PQsendQuery(handle_.get(), sql.c_str())); }

Connection::Rows Connection::Query(const std::string& sql, const std::vector<std::string>& parameters) {
  std::vector<const char*> values;
  values.reserve(parameters.size());
  for (const std::string& parameter : parameters) values.push_back(parameter.c_str());
  // Sent this way, the text cannot hold a second statement.
  const Result result = Finish(PQsendQueryParams(handle_.get(), sql.c_str(), static_cast<int>(values.size()), nullptr,
                                                 values.data(), nullptr, nullptr, 0));
  Rows rows;
  for (int row = 0; row < PQntuples(result.get()); ++row) {
    std::vector<std::string>& cells = rows.emplace_back();
    for (int column = 0; column < PQnfields(result.get()); ++column)
      cells.emplace_back(PQgetvalue(result.get(), row, column));
  }
  return rows;
}

void Connection::Stream(const std::string& sql, bool is_binary, const std::function<void(Cells)>& visit) {
  constexpr int kRowsAtOnce = 256;
  if (PQsendQueryParams(handle_.get(), sql.c_str(), 0, nullptr, nullptr, nullptr, nullptr, is_binary ? 1 : 0) == 0)
    FailAsLost(PQerrorMessage(handle_.get()));
  PQsetChunkedRowsMode(handle_.get(), kRowsAtOnce);
  std::vector<std::optional<std::string_view>> cells;
  while (true) {
    while (PQisBusy(handle_.get()) != 0) AwaitInput();
    const Result chunk(PQgetResult(handle_.get()), PQclear);
    if (!chunk) return;
    if (PQresultStatus(chunk.get()) == PGRES_FATAL_ERROR) {
      Finish(1);
      FailWith(chunk.get());
    }
    for (int row = 0; row < PQntuples(chunk.get()); ++row) {
      cells.assign(static_cast<size_t>(PQnfields(chunk.get())), std::nullopt);
      for (int column = 0; std::cmp_less(column, cells.size()); ++column) {
        if (PQgetisnull(chunk.get(), row, column) != 0) continue;
        cells[static_cast<size_t>(column)].emplace(PQgetvalue(chunk.get(), row, column),
                                                   static_cast<size_t>(PQgetlength(chunk.get(), row, column)));
      }
      visit(cells);
    }
  }
}

std::vector<ResultColumn> Connection::Describe(const std::string& query) {
  Finish(PQsendPrepare(handle_.get(), "", query.c_str(), 0, nullptr));
  const Result result = Finish(PQsendDescribePrepared(handle_.get(), ""));
  std::vector<ResultColumn> columns;
  columns.reserve(static_cast<size_t>(PQnfields(result.get())));
  for (int column = 0; column < PQnfields(result.get()); ++column)
    columns.push_back({PQfname(result.get(), column), PQftype(result.get(), column), PQfmod(result.get(), column)});
  return columns;
}

void Connection::Copy(const std::string& sql, const std::atomic<bool>& abandoned,
                      const std::function<void(std::string_view)>& visit) {
  Query(sql);
  for (bool is_dry = false;;) {
    char* data = nullptr;
    const int size = PQgetCopyData(handle_.get(), &data, /*async=*/1);
    const std::unique_ptr<char, decltype(&PQfreemem)> message(data, PQfreemem);
    if (size < 0) break;
    if (size > 0) {
      visit({data, static_cast<size_t>(size)});
    } else if (abandoned) {
      throw Interrupted();
    } else if (is_dry) {
      AwaitInput();
    } else {
      Receive();
    }
    is_dry = size == 0;
  }
  // The final result says whether the copy was complete.
  const Result end = Finish(1);
  if (PQresultStatus(end.get()) != PGRES_COMMAND_OK) FailAsLost(PQerrorMessage(handle_.get()));
}

void Connection::Receive() {
  context_->CheckInterrupt();
  if (PQconsumeInput(handle_.get()) == 0) FailAsLost(PQerrorMessage(handle_.get()));
}

void Connection::AwaitInput() {
  AwaitSocket(PQsocket(handle_.get()), POLLIN);
  if (deadline_ && std::chrono::steady_clock::now() > *deadline_)
    Fail("{}: the server had no further session to give; if it is a pooler, enlarge its pool", place_);
  Receive();
}

Connection::Result Connection::Finish(int was_sent) {
  if (was_sent == 0) FailAsLost(PQerrorMessage(handle_.get()));
  Result last(nullptr, PQclear);
  while (PQresultStatus(last.get()) != PGRES_COPY_OUT) {
    while (PQisBusy(handle_.get()) != 0) AwaitInput();
    Result next(PQgetResult(handle_.get()), PQclear);
    if (!next) break;
    last = std::move(next);
  }
  if (PQresultStatus(last.get()) == PGRES_FATAL_ERROR) FailWith(last.get());
  return last;
}

void Connection::FailAsLost(std::string_view reason) const {
  Fail("{}: the connection was lost before all was read ({}); check the server and run again", place_,
       Split(Trim(reason), '\n').at(0));
}

void Connection::FailWith(const PGresult* result) const {
  const std::string message = FieldOf(result, PG_DIAG_MESSAGE_PRIMARY);
  const std::string state = FieldOf(result, PG_DIAG_SQLSTATE);
  if (state.empty()) FailAsLost(PQerrorMessage(handle_.get()));
  std::string hint = FieldOf(result, PG_DIAG_MESSAGE_HINT);
  if (state == "57014") {
    hint =
        "if statement_timeout cut it short, raise that for the user, or add ?options=-c%20statement_timeout%3D0 to the "
        "URL";
  }
  if (state == "42501") {
    throw Refusal(
        fmt::format("{}: no permission ({}); the user {} needs SELECT on what is read, and USAGE on its schema", place_,
                    message, PQuser(handle_.get())),
        state);
  }
  throw Refusal(fmt::format("{}: the server says: {}{}{}", place_, message, hint.empty() ? "" : "; ", hint), state);
}

}  // namespace tieout::postgres
