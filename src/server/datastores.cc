#include "server/datastores.h"

#include "base/error.h"
#include "base/text.h"
#include "base/url.h"
#include "plan/inputs.h"

namespace tieout {
namespace {

Json ContainerJson(int64_t id, const std::string& name, int64_t datastore) {
  return {{"id", id}, {"name", Text(name)}, {"datastore_id", datastore}};
}

}  // namespace

Datastores::Datastores(const Suite& suite, HistoryStore& store, const Context& context)
    : store_(&store), context_(&context) {
  store.With([&](Connection& connection) {
    for (const auto& source : suite.datasources)
      sources_[IdFor(connection, "datastores", "suite", suite.name, source->name)] = source;
  });
}

Routes Datastores::routes() {
  const auto list = [this](const Request& request) {
    return Paging(request).Slice(Array(sources_, [](const auto& entry) {
      return Json{{"id", entry.first}, {"name", Text(entry.second->name)}, {"type", entry.second->type}};
    }));
  };
  return {{"GET", "/datastores", "The suite's datasources", list, "", "Datastore[]"},
          {"GET",
           "/containers",
           "The tables of a datastore",
           [this](const Request& request) { return Paging(request).Slice(ListContainers(request)); },
           "",
           "Container[]",
           {"datastore"}},
          {.method = "GET",
           .path = "/containers/listing",
           .summary = "The same as one list",
           .handle = std::bind_front(&Datastores::ListContainers, this),
           .reply = "Containers",
           .parameters = {"datastore"}},
          {"GET", "/containers/{id}", "A table, with its columns",
           std::bind_front(&Datastores::DescribeContainer, this), "", "Container"}};
}

std::optional<Container> Datastores::Find(int64_t id) const {
  std::optional<Container> found;
  store_->With([&](Connection& connection) {
    connection.Run("SELECT datastore_id, name FROM containers WHERE id = ?", {id}, [&](Connection::Row row) {
      const auto source = sources_.find(row.Integer());
      if (source == sources_.end()) return;
      found = {.id = id,
               .datastore = source->first,
               .table = {.source = source->second, .dataset = row.Text(), .filter = {}, .read = source->second->read}};
    });
  });
  return found;
}

const Datasource& Datastores::SourceOf(int64_t id) const {
  if (!sources_.contains(id)) throw HttpError::NotFound("datastore", id);
  return *sources_.at(id);
}

std::string Datastores::NameOf(int64_t container) const {
  return Join(store_->With([&](Connection& connection) {
    return connection.Rows(
        "SELECT c.name || ' in ' || d.name FROM containers c JOIN datastores d ON d.id = datastore_id WHERE c.id = ?",
        {container}, [](Connection::Row row) { return row.Text(); });
  }));
}

void Datastores::Visit(const std::function<void(Context&)>& work) {
  constexpr uint64_t kMemory = 64'000'000;
  if (!visits_.try_acquire_for(std::chrono::seconds(30)))
    throw HttpError(429, "the datasources are busy with other requests; try again");
  const auto release = [](std::counting_semaphore<>* visits) { visits->release(); };
  const std::unique_ptr<std::counting_semaphore<>, decltype(release)> turn(&visits_, release);
  Context context({.threads = 1,
                   .memory_limit = std::min(kMemory, context_->memory_limit()),
                   .temp_directory = context_->temp_directory(),
                   .tuning = {}});
  try {
    work(context);
  } catch (const Error& error) {
    throw HttpError(424, MaskUrlsIn(error.what()));
  }
}

void Datastores::Inspect(const CheckTable& table, const std::function<void(TransformedSource&)>& look) {
  Visit([&](Context& context) {
    Table spec = table.Spec(context);
    spec.where.clear();
    look(*OpenOne(spec, {}, context));
  });
}

Json Datastores::ListContainers(const Request& request) {
  const std::optional<int64_t> wanted = request.Number("datastore");
  if (wanted && !sources_.contains(*wanted)) throw HttpError::NotFound("datastore", *wanted);
  Json all = Json::array();
  for (const auto& [datastore, source] : sources_) {
    if (wanted.value_or(datastore) != datastore) continue;
    std::vector<std::string> names;
    Visit([&](Context& context) { names = source->ListTables(context); });
    store_->With([&](Connection& connection) {
      connection.Transact([&] {
        for (const std::string& name : names)
          all.push_back(
              ContainerJson(IdFor(connection, "containers", "datastore_id", datastore, name), name, datastore));
      });
    });
  }
  return all;
}

Json Datastores::DescribeContainer(const Request& request) {
  const std::optional<Container> container = Find(request.id);
  if (!container) throw HttpError::NotFound("container", request.id);
  Json json = ContainerJson(container->id, container->table.dataset, container->datastore);
  Inspect(container->table, [&](TransformedSource& source) {
    json["fields"] = Array(source.fields(), [](const Field& field) {
      return Json{{"name", Text(field.name)}, {"type", Text(field.apparent_type().Name())}};
    });
    json["primary_key"] =
        Array(source.PrimaryKey(), [&](int column) { return Text(source.fields()[static_cast<size_t>(column)].name); });
  });
  return json;
}

int64_t IdFor(Connection& connection, std::string_view table, std::string_view owner_column,
              const Connection::Parameter& owner, const std::string& name) {
  const int64_t id = connection.Integer(fmt::format("SELECT id FROM {} WHERE {} = ? AND name = ?", table, owner_column),
                                        {owner, name});
  return id != 0 ? id
                 : connection.Integer(
                       fmt::format("INSERT INTO {} ({}, name) VALUES (?, ?) RETURNING id", table, owner_column),
                       {owner, name});
}

}  // namespace tieout
