#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

struct sqlite3;
struct sqlite3_stmt;

namespace tieout {

/// Connects to one of tieout's own SQLite files. Only one thread may use it at a time. Its errors name the file.
class Connection {
 public:
  using Parameter = std::variant<int64_t, double, std::optional<std::string>>;

  class Row {
   public:
    explicit Row(sqlite3_stmt* statement) : statement_(statement) {}

    // Each of these reads the next column.
    int64_t Integer();
    double Real();
    std::optional<std::string> TextOrNull();
    std::string Text() { return TextOrNull().value_or(""); }

   private:
    sqlite3_stmt* statement_;
    int next_ = 0;
  };

  /// The file must exist.
  explicit Connection(std::string path);

  const std::string& path() const { return path_; }
  /// Runs several statements that have no parameters.
  void RunScript(const std::string& script);
  void Run(const std::string& sql, const std::vector<Parameter>& parameters = {},
           const std::function<void(Row)>& visit = {});
  /// Runs a query and returns the first column of its last row, or 0 if there are no rows.
  int64_t Integer(const std::string& sql, const std::vector<Parameter>& parameters = {});
  template <typename Read>
  auto Rows(const std::string& sql, const std::vector<Parameter>& parameters, const Read& read) {
    std::vector<decltype(read(Row(nullptr)))> rows;
    Run(sql, parameters, [&](Row row) { rows.push_back(read(row)); });
    return rows;
  }
  /// Runs `work` in one transaction, after waiting for any other writer to finish.
  void Transact(const std::function<void()>& work);

 private:
  void Check(int status) const;

  std::string path_;
  std::unique_ptr<sqlite3, int (*)(sqlite3*)> handle_;
};

}  // namespace tieout
