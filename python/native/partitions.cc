// Binds the steps of a diff on a cluster.

#include "bindings.h"
#include "tieout/options.h"
#include "tieout/spark.h"

namespace tieout {
namespace {

std::string_view ViewOf(const nb::bytes& bytes) { return {bytes.c_str(), bytes.size()}; }
nb::bytes BytesOf(const std::string& text) { return nb::bytes(text.data(), text.size()); }

nb::list BytesOf(const std::vector<std::string>& texts) {
  nb::list list;
  for (const std::string& text : texts) list.append(BytesOf(text));
  return list;
}

template <typename Work>
auto Released(const Work& work) {
  const nb::gil_scoped_release released;
  return work();
}

void MakeTask(SparkTask* task, const Settings& settings, uint64_t seed, int64_t now,
              const std::vector<nb::bytes>& change_sets, Job& job) {
  SparkTask::Shared shared{.seed = seed, .now = now, .frequent_change_sets = {}};
  for (const nb::bytes& columns : change_sets) shared.frequent_change_sets.emplace_back(ViewOf(columns));
  new (task) SparkTask(settings.tables[0], settings.tables[1], settings.diff, std::move(shared), job);
}

nb::tuple Route(SparkTask& task, size_t side, size_t partitions, size_t head_rows) {
  const SparkTask::Routed routed = Released([&] { return task.Route(side, partitions, head_rows); });
  return nb::make_tuple(BytesOf(routed.parcels), routed.filtered, routed.head);
}

nb::list ExactlyMatchedColumns(const SparkTask& task) {
  nb::list columns;
  for (const auto& [left, right, identifies] : task.ExactlyMatchedColumns())
    columns.append(nb::make_tuple(left, right, identifies));
  return columns;
}

}  // namespace

void BindPartitions(nb::module_& module) {
  nb::class_<SparkTask>(module, "Part")
      .def("__init__", MakeTask, nb::keep_alive<1, 6>())
      .def("head_rows", &SparkTask::head_rows)
      .def("exactly_matched_columns", ExactlyMatchedColumns)
      .def("add_identical", &SparkTask::AddIdentical)
      .def("route", Route)
      .def("add_parcel", [](SparkTask& task, const nb::bytes& parcel) { task.AddParcel(ViewOf(parcel)); })
      .def("match", &SparkTask::Match, WithoutGil())
      .def("merge", [](SparkTask& task, const nb::bytes& partial) { task.Merge(ViewOf(partial)); })
      .def("save", [](SparkTask& task) { return BytesOf(Released([&] { return task.Save(); })); })
      .def("frequent_change_sets", [](SparkTask& task) { return BytesOf(task.FrequentChangeSets()); })
      .def("differences", &SparkTask::Differences)
      .def("finish", &SparkTask::Finish, WithoutGil());
}

}  // namespace tieout
