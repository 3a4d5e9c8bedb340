#include "connectors/sql/mysql/statement.h"

#include <mysql.h>

#include <new>

namespace tieout::mysql {

Statement::Statement(Connection& connection, const std::string& sql) : connection_(&connection) {
  MYSQL_STMT* const handle = mysql_stmt_init(connection.handle());
  if (handle == nullptr) throw std::bad_alloc();
  handle_.reset(handle, mysql_stmt_close);
  Check(mysql_stmt_prepare(handle, sql.data(), sql.size()) == 0);
}

Statement::~Statement() {
  if (has_unread_rows_) connection_->Cut();
}

void Statement::Check(bool succeeded) const {
  if (succeeded) return;
  // An error that occurs while rows are fetched is recorded only on the connection.
  if (mysql_stmt_errno(handle_.get()) == 0)
    connection_->FailWith(mysql_errno(connection_->handle()), mysql_error(connection_->handle()));
  connection_->FailWith(mysql_stmt_errno(handle_.get()), mysql_stmt_error(handle_.get()));
}

std::vector<ColumnPlan> Statement::Columns() const {
  const std::unique_ptr<MYSQL_RES, decltype(&mysql_free_result)> result(mysql_stmt_result_metadata(handle_.get()),
                                                                        mysql_free_result);
  std::vector<ColumnPlan> columns;
  while (const MYSQL_FIELD* column = result ? mysql_fetch_field(result.get()) : nullptr)
    columns.push_back(PlanColumn(*column));
  return columns;
}

void Statement::Execute() {
  Check(mysql_stmt_execute(handle_.get()) == 0);
  has_unread_rows_ = true;
}

void Statement::Bind(MYSQL_BIND* targets) { Check(mysql_stmt_bind_result(handle_.get(), targets) == 0); }

bool Statement::Fetch() {
  const int status = mysql_stmt_fetch(handle_.get());
  has_unread_rows_ = status == 0 || status == MYSQL_DATA_TRUNCATED;
  Check(has_unread_rows_ || status == MYSQL_NO_DATA);
  return has_unread_rows_;
}

void Statement::FetchAgain(size_t column, MYSQL_BIND& target) {
  Check(mysql_stmt_fetch_column(handle_.get(), &target, static_cast<unsigned>(column), 0) == 0);
}

}  // namespace tieout::mysql
