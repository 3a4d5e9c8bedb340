// An input is a byte for the size of splits, and JSON Lines or an array of objects.

#include "connectors/formats/json/json_source.h"
#include "support/input.h"
#include "support/memory_file.h"
#include "support/reading.h"

namespace tieout::fuzz {

void Json(std::string_view input) {
  const size_t split_size = 1 + TakeByte(input) + input.size() / 8;
  if (input.empty()) return;
  ReadInAnySplits(split_size,
                  [&](Context& context) { return OpenJson(std::make_shared<MemoryFile>(input), {}, false, context); });
}

}  // namespace tieout::fuzz
