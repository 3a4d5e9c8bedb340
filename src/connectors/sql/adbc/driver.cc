#include "connectors/sql/adbc/driver.h"

#include <arrow-adbc/adbc_driver_manager.h>
#include <arrow/array/data.h>
#include <arrow/c/bridge.h>
#include <arrow/record_batch.h>
#include <arrow/type.h>

#include <array>
#include <chrono>
#include <condition_variable>
#include <mutex>
#include <thread>
#include <utility>

#include "base/error.h"
#include "base/text.h"
#include "connectors/formats/arrow/from_arrow.h"
#include "connectors/storage/arrow_status.h"
#include "values/cell.h"

namespace tieout {
namespace {

/// Makes an ADBC call, and returns the driver's message if it fails.
std::optional<std::string> Attempt(const std::function<AdbcStatusCode(AdbcError*)>& call) {
  AdbcError error = {};
  const AdbcStatusCode status = call(&error);
  std::string message(Trim(error.message != nullptr ? error.message : AdbcStatusCodeMessage(status)));
  if (error.release != nullptr) error.release(&error);
  return status == ADBC_STATUS_OK ? std::nullopt : std::optional(std::move(message));
}

/// Puts a message on one line, and removes the copy of the statement that some drivers append.
std::string OnOneLine(const std::string& message) {
  return ReplaceAll(Trim(std::string_view(message).substr(0, message.find("\nLINE "))), '\n', " ");
}

/// A driver's calls block, so another thread has to pass the stop signal on.
void CancelOnInterrupt(const std::stop_token& done, const Context& context, AdbcStatement* statement) {
  std::mutex mutex;
  std::unique_lock lock(mutex);
  std::condition_variable_any wake;
  while (!wake.wait_for(lock, done, std::chrono::milliseconds(50), [&] { return done.stop_requested(); })) {
    try {
      context.CheckInterrupt();
    } catch (const Interrupted&) {
      Attempt([&](AdbcError* error) { return AdbcStatementCancel(statement, error); });
    }
  }
}

}  // namespace

/// Owns a driver and its database. `AdbcDatabaseInit` would do the same, but up to version 1.10 of the driver manager
/// it writes past a buffer when the driver refuses an option.
class Driver::Database {
 public:
  Database() = default;
  Database(const Database&) = delete;
  Database& operator=(const Database&) = delete;
  ~Database() {
    if (database_.private_data != nullptr)
      Attempt([&](AdbcError* error) { return driver_.DatabaseRelease(&database_, error); });
    if (driver_.release != nullptr) driver_.release(&driver_, nullptr);
  }

  AdbcStatusCode Open(const std::string& driver, const DriverSettings& settings, AdbcError* error) {
    const char* entrypoint = nullptr;
    for (const auto& [option, value] : settings.options) {
      if (option == "entrypoint" && !value.empty()) entrypoint = value.c_str();
    }
    AdbcStatusCode status =
        AdbcFindLoadDriver(driver.c_str(), entrypoint, ADBC_VERSION_1_1_0, ADBC_LOAD_FLAG_DEFAULT, "", &driver_, error);
    // The manager's functions for connections find the driver here.
    database_.private_driver = &driver_;
    if (status == ADBC_STATUS_OK) status = driver_.DatabaseNew(&database_, error);
    for (const auto& [option, value] : settings.options) {
      if (status == ADBC_STATUS_OK && option != "entrypoint")
        status = driver_.DatabaseSetOption(&database_, option.c_str(), value.c_str(), error);
    }
    return status == ADBC_STATUS_OK ? driver_.DatabaseInit(&database_, error) : status;
  }

  AdbcDatabase* get() { return &database_; }

 private:
  AdbcDriver driver_ = {};
  AdbcDatabase database_ = {};
};

Driver::~Driver() = default;

Driver::Driver(DriverSettings settings, Context& context) : settings_(std::move(settings)), context_(&context) {
  std::optional<std::string> first_failure;
  for (const std::string& driver : settings_.drivers) {
    database_ = std::make_unique<Database>();
    const std::optional<std::string> failure =
        Attempt([&](AdbcError* error) { return database_->Open(driver, settings_, error); });
    if (!failure) return;
    if (!failure->starts_with("[Driver Manager]"))
      Fail("{}: cannot open the database: {}", settings_.name, OnOneLine(settings_.Scrub(*failure)));
    if (!first_failure) first_failure = settings_.Scrub(*failure);
  }
  const std::string reason = first_failure.value_or("");
  Fail("{}: cannot load the ADBC driver \"{}\"; {} ({})", settings_.name, settings_.drivers.front(),
       settings_.how_to_install, reason.substr(0, reason.find('\n')));
}

/// Holds an open result. The members are destroyed from last to first, which is the order that ADBC requires.
struct DriverConnection::Result {
  AdbcHandle<AdbcStatement, AdbcStatementRelease> statement;
  /// The stream is valid only until the reader takes it over.
  ArrowArrayStream stream = {};
  std::shared_ptr<arrow::RecordBatchReader> reader;
  int64_t announced_rows = -1;
  int64_t rows = 0;
  bool has_ended = false;
  std::jthread watcher;
};

DriverConnection::DriverConnection(std::shared_ptr<Driver> driver, std::string name)
    : driver_(std::move(driver)), name_(std::move(name)) {
  AdbcConnection* const connection = connection_.get();
  Call([&](AdbcError* error) { return AdbcConnectionNew(connection, error); });
  Call([&](AdbcError* error) { return AdbcConnectionInit(connection, driver_->database_->get(), error); });
  for (const std::string& sql : driver_->settings().first_statements) {
    try {
      Execute(sql);
    } catch (const Error&) {
      break;
    }
  }
  result_.reset();
  // Few drivers support the read-only option, so autocommit is turned off too, and nothing is ever committed.
  const auto offer = [&](const char* option, const char* value) {
    Attempt([&](AdbcError* error) { return AdbcConnectionSetOption(connection, option, value, error); });
  };
  if (driver_->settings().asks_for_read_only) {
    offer(ADBC_CONNECTION_OPTION_READ_ONLY, ADBC_OPTION_VALUE_ENABLED);
    offer(ADBC_CONNECTION_OPTION_AUTOCOMMIT, ADBC_OPTION_VALUE_DISABLED);
  }
}

DriverConnection::~DriverConnection() = default;

std::optional<std::string> DriverConnection::Option(const char* option) {
  std::array<char, 1024> value = {};
  size_t size = value.size();
  const bool fails = Attempt([&](AdbcError* error) {
                       return AdbcConnectionGetOption(connection_.get(), option, value.data(), &size, error);
                     }).has_value();
  return fails || size > value.size() || value[0] == '\0' ? std::nullopt : std::optional<std::string>(value.data());
}

AdbcStatement* DriverConnection::NewStatement(const std::string& sql) {
  result_ = std::make_unique<Result>();
  AdbcStatement* const statement = result_->statement.get();
  Call([&](AdbcError* error) { return AdbcStatementNew(connection_.get(), statement, error); });
  Call([&](AdbcError* error) { return AdbcStatementSetSqlQuery(statement, sql.c_str(), error); });
  result_->watcher = std::jthread(CancelOnInterrupt, std::cref(driver_->context()), statement);
  return statement;
}

void DriverConnection::Execute(const std::string& sql) {
  AdbcStatement* const statement = NewStatement(sql);
  Call([&](AdbcError* error) {
    return AdbcStatementExecuteQuery(statement, &result_->stream, &result_->announced_rows, error);
  });
  Import();
}

void DriverConnection::Describe(const std::string& sql) {
  AdbcStatement* const statement = NewStatement(sql);
  ArrowSchema described = {};
  Call([&](AdbcError* error) { return AdbcStatementExecuteSchema(statement, &described, error); });
  const arrow::Result<std::shared_ptr<arrow::Schema>> imported = arrow::ImportSchema(&described);
  if (!imported.ok()) Complain("the driver cannot give the columns as Arrow", imported.status().message());
  result_->reader = Unwrap(arrow::RecordBatchReader::Make({}, *imported));
}

void DriverConnection::ListObjects(int depth, const std::optional<std::string>& catalog,
                                   const std::optional<std::string>& schema, const std::optional<std::string>& table) {
  const auto pattern = [](const std::optional<std::string>& text) { return text ? text->c_str() : nullptr; };
  result_ = std::make_unique<Result>();
  Call([&](AdbcError* error) {
    return AdbcConnectionGetObjects(connection_.get(), depth, pattern(catalog), pattern(schema), pattern(table),
                                    nullptr, nullptr, &result_->stream, error);
  });
  Import();
}

void DriverConnection::Import() {
  arrow::Result<std::shared_ptr<arrow::RecordBatchReader>> reader = arrow::ImportRecordBatchReader(&result_->stream);
  if (!reader.ok()) Complain("the driver cannot give the result as Arrow", reader.status().message());
  result_->reader = std::move(reader).ValueUnsafe();
}

std::shared_ptr<arrow::Schema> DriverConnection::schema() const { return result_->reader->schema(); }

std::optional<int64_t> DriverConnection::announced_rows() const {
  return result_->announced_rows > 0 ? std::optional(result_->announced_rows) : std::nullopt;
}

std::shared_ptr<arrow::RecordBatch> DriverConnection::Next() {
  // Not every driver can be asked again after the end.
  if (result_->has_ended) return nullptr;
  arrow::Result<std::shared_ptr<arrow::RecordBatch>> batch = result_->reader->Next();
  const arrow::Status status = batch.ok() && *batch ? (*batch)->Validate() : batch.status();
  if (!status.ok()) Complain("the rows broke off before their end", status.message());
  // A cancelled stream may end as if it were complete.
  driver_->context().CheckInterrupt();
  if (*batch) {
    result_->rows += (*batch)->num_rows();
  } else {
    RequireAnnouncedRows();
    result_->has_ended = true;
  }
  return std::move(batch).ValueUnsafe();
}

void DriverConnection::RequireAnnouncedRows() const {
  const int64_t rows = result_->rows;
  const std::optional<int64_t> announced = announced_rows();
  if (announced && rows < *announced) FailBrokenOff(rows, announced);
  if (announced && rows > *announced)
    Fail("{}: the driver announced {} rows and gave {}; try another version of it", name_, *announced, rows);
}

void DriverConnection::FailBrokenOff(int64_t rows, std::optional<int64_t> expected) const {
  Fail("{}: the rows broke off after {}{}, and the driver gave no reason; check the network and run again", name_, rows,
       expected ? fmt::format(" of {}", *expected) : "");
}

std::vector<Value> DriverConnection::Rows() {
  std::vector<Value> rows;
  try {
    while (const std::shared_ptr<arrow::RecordBatch> batch = Next()) {
      const auto array = arrow::ArrayData::Make(arrow::struct_(batch->schema()->fields()), batch->num_rows(), {nullptr},
                                                batch->column_data(), 0);
      const Type type = TypeFromArrow(*array->type);
      for (int64_t row = 0; row < batch->num_rows(); ++row) {
        std::string cell;
        AppendArrowCell(*array, row, type, cell);
        rows.push_back(ReadCell(type, cell, TimeZone()).Owned());
      }
    }
  } catch (const ArrowFailure& failure) {
    Complain("cannot read the driver's answer", failure.what());
  }
  return rows;
}

void DriverConnection::Call(const std::function<AdbcStatusCode(AdbcError*)>& call) const {
  if (const std::optional<std::string> failure = Attempt(call)) Complain("the database says", *failure);
}

void DriverConnection::Complain(std::string_view what, const std::string& reason) const {
  driver_->context().CheckInterrupt();
  Fail("{}: {}: {}", name_, what, OnOneLine(driver_->settings().Scrub(reason)));
}

Value MemberOf(const Value& object, std::string_view name) {
  const std::span<const Value> items = object.items();
  for (size_t i = 0; i + 1 < items.size(); i += 2) {
    if (items[i].bytes() == name) return items[i + 1];
  }
  return {};
}

}  // namespace tieout
