#include "tieout/spark.h"

#include "api/delivery.h"
#include "engine/partitioned_diff.h"
#include "report/exporter.h"

namespace tieout {

struct SparkTask::State {
  DiffSpec spec;
  Job* job = nullptr;
  KeptRows differences;
  std::unique_ptr<RowObserver> row_keeper;
  std::optional<PartitionedDiff> diff;
};

SparkTask::SparkTask(const Table& left, const Table& right, const DiffOptions& options, Shared shared, Job& job)
    : state_(std::make_unique<State>()) {
  state_->spec = {options, {left, right}, shared.now};
  state_->job = &job;
  std::vector<RowObserver*> observers;
  if (options.keep_rows) {
    state_->row_keeper = MakeRowKeeper(state_->differences);
    observers.push_back(state_->row_keeper.get());
  }
  job.context().set_seed(shared.seed);
  state_->diff.emplace(state_->spec, std::move(shared.frequent_change_sets), job.context(), observers);
}

SparkTask::~SparkTask() = default;

size_t SparkTask::head_rows() const { return state_->diff->head_rows(); }

std::vector<SparkTask::ComparedColumn> SparkTask::ExactlyMatchedColumns() const {
  return state_->diff->ExactlyMatchedColumns();
}

SparkTask::Routed SparkTask::Route(size_t side, size_t partitions, size_t head_rows) {
  return state_->diff->Route(kSides.at(side), partitions, head_rows);
}

void SparkTask::AddParcel(std::string_view parcel) { state_->diff->AddParcel(parcel); }
void SparkTask::Match() { state_->diff->Match(); }
void SparkTask::Merge(std::string_view partial) { state_->diff->Merge(partial); }
void SparkTask::AddIdentical(uint64_t pairs) { state_->diff->AddIdentical(pairs); }
std::string SparkTask::Save() { return state_->diff->Save(); }
std::vector<std::string> SparkTask::FrequentChangeSets() { return state_->diff->FrequentChangeSets(); }

Frame SparkTask::Differences() {
  state_->row_keeper->End();
  return state_->differences.rows.value();
}

Result SparkTask::Finish(uint64_t left_filtered, uint64_t right_filtered) {
  return Deliver(state_->spec, *state_->job, [&](const auto& /*spec*/, const auto& /*observers*/) {
    return state_->diff->Finish({left_filtered, right_filtered});
  });
}

}  // namespace tieout
