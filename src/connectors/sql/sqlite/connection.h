#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "base/context.h"
#include "connectors/sql/sqlite/cells.h"

struct sqlite3;
struct sqlite3_stmt;

namespace tieout {

/// A read-only connection to a SQLite file, for one thread at a time. It stays in one transaction for its lifetime.
class SqliteConnection {
 public:
  SqliteConnection(std::string path, Context& context);
  SqliteConnection(const SqliteConnection&) = delete;
  SqliteConnection& operator=(const SqliteConnection&) = delete;
  ~SqliteConnection() = default;

  const std::string& path() const { return path_; }
  /// Throws if the file has changed since it was opened, so that what was read may be inconsistent.
  void CheckUnchanged() const;
  /// Returns whether a valid query has a double-quoted name that matches no column, which SQLite reads as text. No
  /// running statement may be stepped after this call.
  bool TakesNameForText(const std::string& sql) const;

 private:
  friend class SqliteStatement;
  using Stamp = std::pair<uintmax_t, std::filesystem::file_time_type>;

  /// Opens the file and starts the transaction. Returns SQLite's result code.
  int Begin(bool is_immutable);
  void RefuseCutPage() const;
  Stamp StampNow() const;
  bool IsInterrupted() const;
  bool WaitsForWriter(int attempts) const;
  /// Throws an error for SQLite's last failure. `name` is what the user calls the table.
  [[noreturn]] void Complain(const std::string& name) const;

  std::string path_;
  Context* context_;
  std::unique_ptr<sqlite3, int (*)(sqlite3*)> handle_;
  /// Holds the file's size and modification time at opening. It is absent in WAL mode, where others may safely write.
  std::optional<Stamp> stamp_;
};

/// A prepared statement that only reads. It must not outlive its connection.
class SqliteStatement {
 public:
  SqliteStatement(const SqliteConnection& connection, std::string name, const std::string& sql,
                  const std::vector<std::string>& parameters = {});

  int column_count() const;
  std::string NameOf(int column) const;
  /// Returns a column's declared type, which is empty for an expression.
  std::string DeclaredTypeOf(int column) const;

  /// Moves to the next row. Returns false after the last.
  bool Step();
  /// Returns a cell of the current row. Its bytes are valid until the next step.
  SqliteCell Cell(int column) const;

 private:
  const SqliteConnection* connection_;
  std::string name_;
  std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)> handle_;
};

}  // namespace tieout
