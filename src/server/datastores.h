#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <semaphore>
#include <string>

#include "checks/suite.h"
#include "server/http.h"
#include "source/transformed_source.h"

namespace tieout {

/// Describes a table that a datasource has listed. Callers of the API can name no other tables.
struct Container {
  int64_t id = 0;
  int64_t datastore = 0;
  CheckTable table;
};

/// Offers the suite's datasources and their tables, under ids that last as long as the history.
class Datastores {
 public:
  Datastores(const Suite& suite, HistoryStore& store, const Context& context);

  Routes routes();
  std::optional<Container> Find(int64_t id) const;
  /// Returns a datastore's source, or throws a 404.
  const Datasource& SourceOf(int64_t id) const;
  /// Names a container and its datastore, even if that has left the suite.
  std::string NameOf(int64_t container) const;
  /// Opens a table without its filter, and passes it to `look`. Throws a 424 if it cannot be read.
  void Inspect(const CheckTable& table, const std::function<void(TransformedSource&)>& look);

 private:
  Json ListContainers(const Request& request);
  Json DescribeContainer(const Request& request);
  /// Runs work that opens a datasource. Only a few such calls run at once, each with little memory, so that requests
  /// cannot take more than a fixed amount.
  void Visit(const std::function<void(Context&)>& work);

  HistoryStore* store_;
  const Context* context_;
  std::map<int64_t, std::shared_ptr<const Datasource>> sources_;
  std::counting_semaphore<> visits_{4};
};

/// Returns the id of a name in one of the server's tables in the history. It adds a row if the name is new.
int64_t IdFor(Connection& connection, std::string_view table, std::string_view owner_column,
              const Connection::Parameter& owner, const std::string& name);

}  // namespace tieout
