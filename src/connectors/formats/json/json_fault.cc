#include "connectors/formats/json/json_fault.h"

#include <algorithm>

#include "base/error.h"

namespace tieout {

void FailInJson(const File& file, uint64_t offset, const Message& problem, const Context& context) {
  constexpr uint64_t kStep = 1 << 20;
  // The fault may only be a symptom of the file having changed while it was read.
  file.CheckUnchanged();
  uint64_t line = 1;
  uint64_t line_begin = 0;
  for (uint64_t begin = 0; begin < offset; begin += kStep) {
    context.CheckInterrupt();
    const Buffer bytes = file.Read(begin, std::min(kStep, offset - begin));
    line += static_cast<uint64_t>(std::ranges::count(bytes.view(), '\n'));
    if (const size_t last = bytes.view().rfind('\n'); last != std::string_view::npos) line_begin = begin + last + 1;
  }
  Fail("{}:{}:{}: {}", file.name(), line, offset - line_begin + 1, problem);
}

}  // namespace tieout
