#pragma once

#include <cstdint>
#include <mutex>
#include <thread>

#include "base/context.h"
#include "connectors/sql/odbc/api.h"

namespace tieout::odbc {

/// A driver's calls block, so this thread passes the stop signal on, by cancelling the statement on the server.
class Watcher {
 public:
  Watcher(const Api& api, const Context& context);

  /// Makes a call that may wait for the server. Only one may run at a time.
  template <typename Call>
  Return During(Handle statement, const Call& call) {
    SetBusy(statement);
    const Return code = call();
    SetBusy(nullptr);
    return code;
  }

 private:
  void SetBusy(Handle statement);
  void Watch(const std::stop_token& stop, const Api& api, const Context& context);

  std::mutex mutex_;
  Handle busy_ = nullptr;
  uint64_t changes_ = 0;
  std::jthread thread_;
};

}  // namespace tieout::odbc
