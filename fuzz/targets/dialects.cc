// An input is a byte for the dialect, a byte of options, a byte for the size of splits, and the file.

#include <array>

#include "connectors/formats/csv/csv_source.h"
#include "support/input.h"
#include "support/memory_file.h"
#include "support/reading.h"
#include "support/target.h"

namespace tieout::fuzz {

void Dialects(std::string_view input) {
  constexpr std::array kNames = {"",          "mysql",    "postgres-text", "hive",  "spark",
                                 "snowflake", "redshift", "bcp",           "sqlcmd"};
  ReadOptions options;
  options.dialect = kNames.at(TakeByte(input) % kNames.size());
  const uint8_t bits = TakeByte(input);
  options.no_header = (bits & 1) != 0;
  if ((bits & 2) != 0) options.long_delimiter = "||";
  if ((bits & 4) != 0) options.quote = "'";
  if ((bits & 8) != 0) options.escape = "\\";
  const size_t split_size = 1 + TakeByte(input) + input.size() / 8;
  if (input.empty()) return;
  ReadInAnySplits(split_size, [&](Context& context) {
    return OpenCsv(std::make_shared<MemoryFile>(input), options, ',', context);
  });
}

}  // namespace tieout::fuzz
