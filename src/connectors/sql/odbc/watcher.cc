#include "connectors/sql/odbc/watcher.h"

#include <condition_variable>

#include "connectors/sql/client/connecting.h"

namespace tieout::odbc {

Watcher::Watcher(const Api& api, const Context& context)
    : thread_([this, &api, &context](const std::stop_token& stop) { Watch(stop, api, context); }) {}

void Watcher::SetBusy(Handle statement) {
  const std::scoped_lock lock(mutex_);
  busy_ = statement;
  ++changes_;
}

void Watcher::Watch(const std::stop_token& stop, const Api& api, const Context& context) {
  std::condition_variable_any sleeper;
  std::unique_lock lock(mutex_);
  uint64_t seen = changes_;
  while (!sleeper.wait_for(lock, stop, kWaitSlice, [&] { return stop.stop_requested(); })) {
    // Only a call that has lasted a whole slice is cancelled. The drivers of MariaDB and SQLite free the rows of a
    // statement that is not waiting, even while another thread reads them.
    const bool is_waiting = busy_ != nullptr && changes_ == seen;
    seen = changes_;
    try {
      context.CheckInterrupt();
    } catch (const Interrupted&) {
      if (is_waiting) api.cancel(busy_);
    }
  }
}

}  // namespace tieout::odbc
