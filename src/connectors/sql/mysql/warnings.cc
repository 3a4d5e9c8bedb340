#include "connectors/sql/mysql/warnings.h"

#include <mysqld_error.h>

#include <set>
#include <string>
#include <vector>

#include "base/text.h"

namespace tieout::mysql {

std::optional<Note> ReviewWarnings(Connection& connection) {
  constexpr uint64_t kCapacityExceeded = 3170;
  std::set<std::string> codes;
  for (const std::vector<std::string>& warning : connection.Query("SHOW WARNINGS")) {
    if (warning.at(0) == "Note") continue;
    switch (ParseCount(warning.at(1)).value_or(0)) {
      case ER_CUT_VALUE_GROUP_CONCAT:
      case ER_WARN_ALLOWED_PACKET_OVERFLOWED:
      // MariaDB gives this for max_recursive_iterations too.
      case ER_QUERY_EXCEEDED_ROWS_EXAMINED_LIMIT:
        Fail("{}: the server cut the result short ({}); raise that limit, or select less", connection.place(),
             warning.at(2));
      // A long list of keys was too much for the range optimizer, which changes no row.
      case kCapacityExceeded: break;
      default: codes.insert(warning.at(1));
    }
  }
  if (codes.empty()) return std::nullopt;
  // The note leaves out the warnings' text, because it quotes values that may have to be masked.
  return Note{"server_warnings",
              fmt::format("{}: the server warned (code {}), and may have cut values or made them NULL; run the query "
                          "and SHOW WARNINGS to see why",
                          connection.place(), SomeOf({codes.begin(), codes.end()}))};
}

}  // namespace tieout::mysql
