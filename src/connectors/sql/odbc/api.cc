#include "connectors/sql/odbc/api.h"

#include <dlfcn.h>

#include "base/error.h"

namespace tieout::odbc {
namespace {

Api Find(const std::string& place) {
  const auto require = [&](void* found) {
    if (found != nullptr) return found;
    Fail(
        "{}: cannot load the ODBC driver manager ({}); install unixODBC, as with apt-get install unixodbc or dnf "
        "install unixODBC",
        place, std::string(dlerror()));
  };
  // The library is never closed, because drivers leave threads and exit handlers behind.
  void* const library = require(dlopen("libodbc.so.2", RTLD_NOW | RTLD_LOCAL));
  const auto find = [&]<typename Function>(Function& function, const std::string& name) {
    function = reinterpret_cast<Function>(require(dlsym(library, name.c_str())));
  };
  Api api{};
  find(api.alloc_handle, "SQLAllocHandle");
  find(api.free_handle, "SQLFreeHandle");
  find(api.set_env_attr, "SQLSetEnvAttr");
  find(api.set_connect_attr, "SQLSetConnectAttr");
  find(api.driver_connect, "SQLDriverConnect");
  find(api.disconnect, "SQLDisconnect");
  find(api.get_info, "SQLGetInfo");
  find(api.end_tran, "SQLEndTran");
  find(api.get_diag_rec, "SQLGetDiagRec");
  find(api.num_result_cols, "SQLNumResultCols");
  find(api.fetch, "SQLFetch");
  find(api.get_data, "SQLGetData");
  find(api.cancel, "SQLCancel");
  for (TextApi* const text : {&api.narrow, &api.wide}) {
    const std::string suffix = text == &api.wide ? "W" : "";
    find(text->prepare, "SQLPrepare" + suffix);
    find(text->exec_direct, "SQLExecDirect" + suffix);
    find(text->describe_col, "SQLDescribeCol" + suffix);
    find(text->col_attribute, "SQLColAttribute" + suffix);
    find(text->tables, "SQLTables" + suffix);
    find(text->primary_keys, "SQLPrimaryKeys" + suffix);
    find(text->statistics, "SQLStatistics" + suffix);
  }
  return api;
}

}  // namespace

const Api& Api::Load(const std::string& place) {
  static const Api kApi = Find(place);
  return kApi;
}

}  // namespace tieout::odbc
