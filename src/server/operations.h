#pragma once

#include <condition_variable>
#include <cstdint>
#include <mutex>
#include <thread>

#include "server/quality_checks.h"

namespace tieout {

/// Queues runs of checks, and carries them out one at a time with the whole memory budget. The queue is kept in the
/// history, so a run that was accepted survives a restart.
class Operations {
 public:
  Operations(const Suite& suite, HistoryStore& store, const QualityChecks& checks, const Datastores& datastores,
             const Context& context);
  Operations(const Operations&) = delete;
  Operations& operator=(const Operations&) = delete;
  ~Operations();

  Routes routes();
  /// Marks as failed any run that the last server left unfinished, and starts working through the queue.
  void Start();

 private:
  std::vector<int64_t> ChosenChecks(const Json& body) const;
  Json Accept(const Request& request);
  Json Abort(const Request& request);
  Json List(const Request& request);
  Json Get(int64_t id);
  Json Select(const std::string& condition, const std::vector<Connection::Parameter>& parameters);

  void Work(const std::stop_token& stop);
  void Run(int64_t id, const Json& check_ids, Context& context);
  void Notify(int64_t id, const SuiteResult& result);
  void End(int64_t id, const std::string& status, const std::string& message);

  const Suite* suite_;
  HistoryStore* store_;
  const QualityChecks* checks_;
  const Datastores* datastores_;
  const Context* context_;

  /// Lock this mutex before the store's and never after it, or two threads could deadlock.
  std::mutex mutex_;
  std::condition_variable_any queued_;
  bool may_have_work_ = true;
  int64_t running_id_ = 0;
  Context* running_ = nullptr;
  Json progress_;
  std::jthread worker_;
};

}  // namespace tieout
