// An input is an Avro container.

#include "connectors/formats/avro/avro_source.h"
#include "support/memory_file.h"
#include "support/reading.h"
#include "support/target.h"

namespace tieout::fuzz {

void Avro(std::string_view input) {
  Context context(ResourcesWith());
  const std::unique_ptr<Source> table = OpenAvro(std::make_shared<MemoryFile>(input), context);
  // Rows of nulls take no bytes, so a short file may rightly hold billions.
  constexpr uint64_t kMostRows = 10'000;
  for (size_t split = 0; split < table->split_count(); ++split) {
    if (table->RowsIn(split) > kMostRows) return;
  }
  ReadRows(*table);
}

}  // namespace tieout::fuzz
