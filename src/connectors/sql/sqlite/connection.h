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

/// A SQLite file, read-only and in one transaction for as long as this lives. For one thread at a time.
class SqliteConnection {
 public:
  SqliteConnection(std::string path, Context& context);
  SqliteConnection(const SqliteConnection&) = delete;
  SqliteConnection& operator=(const SqliteConnection&) = delete;
  ~SqliteConnection() = default;

  const std::string& path() const { return path_; }
  /// Throws if what was read may not all be of one moment.
  void CheckUnchanged() const;
  /// Whether a valid query has, in double quotes, a name that is no column's. Running statements must not go on after
  /// it.
  bool TakesNameForText(const std::string& sql) const;

 private:
  friend class SqliteStatement;
  using Stamp = std::pair<uintmax_t, std::filesystem::file_time_type>;

  /// SQLite's result code.
  int Begin(bool is_immutable);
  void RefuseCutPage() const;
  Stamp StampNow() const;
  bool IsInterrupted() const;
  bool WaitsForWriter(int attempts) const;
  /// Throws for the last failure. `name` is what the user calls the table.
  [[noreturn]] void Complain(const std::string& name) const;

  std::string path_;
  Context* context_;
  std::unique_ptr<sqlite3, int (*)(sqlite3*)> handle_;
  /// Absent in WAL mode, where others may write meanwhile.
  std::optional<Stamp> stamp_;
};

/// One statement that only reads. It must not outlive its connection.
class SqliteStatement {
 public:
  SqliteStatement(const SqliteConnection& connection, std::string name, const std::string& sql,
                  const std::vector<std::string>& parameters = {});

  int column_count() const;
  std::string NameOf(int column) const;
  /// Empty for an expression.
  std::string DeclaredTypeOf(int column) const;

  /// False after the last row.
  bool Step();
  /// Valid until the next step.
  SqliteCell Cell(int column) const;

 private:
  const SqliteConnection* connection_;
  std::string name_;
  std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)> handle_;
};

}  // namespace tieout
