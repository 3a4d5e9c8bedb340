#include "server/accepted_rows.h"

#include <algorithm>
#include <map>

#include "action/accepted/accepted_line.h"
#include "base/error.h"

namespace tieout {
namespace {

class AcceptedRows {
 public:
  AcceptedRows(std::string suite, HistoryStore& store, const QualityChecks& checks)
      : suite_(std::move(suite)), store_(&store), checks_(&checks) {}

  Json List(const Request& request) const {
    if (!checks_->Has(request.id)) throw HttpError::NotFound("check", request.id);
    const Paging paging(request);
    return store_->With([&](Connection& connection) {
      Json items = Json::array();
      connection.Run(
          "SELECT id, result, line, created_at FROM accepted_rows WHERE check_id = ? ORDER BY id LIMIT ? OFFSET ?",
          {request.id, paging.size, paging.offset()}, [&](Connection::Row row) {
            items.push_back({{"id", row.Integer()},
                             {"result", Text(row.Text())},
                             {"row", Json::parse(row.Text())},
                             {"created_at", row.Text()}});
          });
      return paging.Page(std::move(items), Count(connection, request.id));
    });
  }

  Json Add(const Request& request) const {
    const Json body = request.Object({"result", "rows"});
    const std::string result = ResultOf(request.id, body.value("result", Json()));
    const std::vector<AcceptedLine> lines = LinesOf(body.value("rows", Json()));
    int64_t added = 0;
    store_->With([&](Connection& connection) {
      connection.Transact([&] {
        const int64_t before = Count(connection, request.id);
        // Equal lines accept a copy each. They are numbered, so that sending them again adds none.
        std::map<std::string, int64_t> copies;
        for (const AcceptedLine& line : lines) {
          AcceptedLine bare = line;
          bare.annotation = {};
          const std::string identity = bare.ToJson();
          connection.Run(
              "INSERT INTO accepted_rows (check_id, result, identity, copy, line, created_at) VALUES (?, ?, ?, ?, ?, "
              "?) "
              "ON CONFLICT DO UPDATE SET line = excluded.line",
              {request.id, result, identity, ++copies[identity], line.ToJson(), TimeAgo(0)});
        }
        added = Count(connection, request.id) - before;
      });
    });
    return {{"added", added}};
  }

  Json Delete(const Request& request) const {
    const int64_t deleted = store_->With([&](Connection& connection) {
      return connection.Integer(
          "DELETE FROM accepted_rows WHERE id = ? AND check_id IN (SELECT id FROM quality_checks WHERE suite = ?) "
          "RETURNING id",
          {request.id, suite_});
    });
    if (deleted == 0) throw HttpError::NotFound("accepted row", request.id);
    return {};
  }

 private:
  static int64_t Count(Connection& connection, int64_t check) {
    return connection.Integer("SELECT count(*) FROM accepted_rows WHERE check_id = ?", {check});
  }

  std::string ResultOf(int64_t check_id, const Json& given) const {
    const std::optional<Check> check = checks_->Find(check_id);
    if (!check) throw HttpError::NotFound("check", check_id);
    if (std::ranges::count(check->type->keys, "accepted", &Key::name) == 0)
      throw HttpError(409, "only a check that compares rows can accept some");
    const std::string result = given.is_string() ? given.get<std::string>() : check->name;
    if (!IsResultNameOf(result, check->name) || check->has_many_tables() == (result == check->name))
      throw HttpError::Invalid(
          {{"body/result", "result takes the name of one of this check's results, as its anomaly has it"}});
    return result;
  }

  static std::vector<AcceptedLine> LinesOf(const Json& rows) {
    if (!rows.is_array()) throw HttpError::Invalid({{"body/rows", "rows takes a list of lines of accepted rows"}});
    std::vector<AcceptedLine> lines;
    for (const Json& row : rows) {
      try {
        lines.push_back(AcceptedLine::Parse(row.dump()));
      } catch (const Error& error) {
        throw HttpError::Invalid({{fmt::format("body/rows/{}", lines.size()), error.what()}});
      }
    }
    return lines;
  }

  std::string suite_;
  HistoryStore* store_;
  const QualityChecks* checks_;
};

}  // namespace

Routes AcceptedRowRoutes(const std::string& suite, HistoryStore& store, const QualityChecks& checks) {
  const auto by = [rows = AcceptedRows(suite, store, checks)](auto method) { return std::bind_front(method, rows); };
  return {{"GET", "/quality-checks/{id}/accepted-rows", "The rows that were accepted here", by(&AcceptedRows::List), "",
           "AcceptedRow[]"},
          {.method = "POST",
           .path = "/quality-checks/{id}/accepted-rows",
           .summary = "Accept rows from the next run on, or change their reasons",
           .handle = by(&AcceptedRows::Add),
           .body = "AcceptedRowsBody",
           .reply = "Added",
           .status = 201},
          {.method = "DELETE",
           .path = "/accepted-rows/{id}",
           .summary = "Accept a row no longer",
           .handle = by(&AcceptedRows::Delete),
           .status = 204}};
}

DiffAdjuster WithAcceptedRows(const std::string& suite, HistoryStore& store) {
  return [suite, &store](const std::string& result, DiffSpec& spec, Context& context) {
    std::shared_ptr<TempFile> file;
    store.With([&](Connection& connection) {
      connection.Run(
          "SELECT line FROM accepted_rows JOIN quality_checks c ON c.id = check_id WHERE suite = ? AND result = ? "
          "ORDER BY accepted_rows.id",
          {suite, result}, [&](Connection::Row row) {
            if (!file) file = std::make_shared<TempFile>(context.temp_directory(), "the check's accepted rows");
            file->Append(row.Text() + "\n");
          });
    });
    if (file) spec.accepted_files.push_back(std::move(file));
  };
}

}  // namespace tieout
