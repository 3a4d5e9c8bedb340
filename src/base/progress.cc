#include "base/progress.h"

#include <utility>

namespace tieout {

void Progress::Begin(std::string name, uint64_t steps) {
  const std::scoped_lock lock(mutex_);
  UpdateRunning(stages_);
  stages_.push_back({.name = std::move(name), .steps = steps});
  stage_began_ = std::chrono::steady_clock::now();
  rows_ = 0;
  bytes_ = 0;
  steps_done_ = 0;
}

void Progress::Remark(std::string remark) {
  const std::scoped_lock lock(mutex_);
  remarks_.push_back(std::move(remark));
}

std::vector<Progress::Stage> Progress::stages() const {
  const std::scoped_lock lock(mutex_);
  std::vector<Stage> stages = stages_;
  UpdateRunning(stages);
  return stages;
}

std::vector<std::string> Progress::remarks() const {
  const std::scoped_lock lock(mutex_);
  return remarks_;
}

void Progress::UpdateRunning(std::vector<Stage>& stages) const {
  if (stages.empty()) return;
  stages.back().seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - stage_began_).count();
  stages.back().rows = rows_;
  stages.back().bytes = bytes_;
  stages.back().steps_done = steps_done_;
}

}  // namespace tieout
