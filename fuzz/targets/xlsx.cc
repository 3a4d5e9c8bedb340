// An input is the XML parts of a workbook. They are zipped here, or the checksums would stop nearly every input.

#include <arrow/util/crc32.h>

#include "connectors/formats/xlsx/xlsx_source.h"
#include "support/input.h"
#include "support/memory_file.h"
#include "support/reading.h"

namespace tieout::fuzz {
namespace {

template <typename... Numbers>
std::string Packed(Numbers... numbers) {
  std::string bytes;
  (AppendRaw(bytes, numbers), ...);
  return bytes;
}

/// Packs the parts into a ZIP archive without compression.
std::string Zip(std::string_view input) {
  std::string entries;
  std::string directory;
  uint16_t count = 0;
  for (const std::string name : {"xl/workbook.xml", "xl/_rels/workbook.xml.rels", "xl/1.xml", "xl/strings.xml",
                                 "xl/styles.xml", "xl/2.xml", "_rels/.rels"}) {
    const std::string_view part = TakeFile(input);
    if (part.empty()) continue;
    const auto size = static_cast<uint32_t>(part.size());
    // The fields are the version needed; flags, method, time and date; the checksum; and the sizes of the data, the
    // name and the extra field.
    const std::string facts = Packed(uint16_t{20}, uint64_t{0}, arrow::internal::crc32(0, part.data(), size), size,
                                     size, static_cast<uint16_t>(name.size()), uint16_t{0});
    directory += "PK\1\2" + Packed(uint16_t{20}) + facts +
                 Packed(uint16_t{0}, uint64_t{0}, static_cast<uint32_t>(entries.size())) + name;
    (entries += "PK\3\4" + facts + name) += part;
    ++count;
  }
  return entries + directory + "PK\5\6" +
         Packed(uint32_t{0}, count, count, static_cast<uint32_t>(directory.size()),
                static_cast<uint32_t>(entries.size()), uint16_t{0});
}

}  // namespace

void Xlsx(std::string_view input) {
  const uint8_t bits = TakeByte(input);
  ReadOptions options;
  options.no_header = (bits & 1) != 0;
  options.skip_last_rows = (bits & 2) != 0 ? 1 : 0;
  if ((bits & 4) != 0) options.skip_rows = 1;
  if ((bits & 8) != 0) options.sheet = "2";
  if ((bits & 16) != 0) options.null_tokens = {"NA"};
  Context context(ResourcesWith());
  ReadRows(*OpenXlsx(std::make_shared<MemoryFile>(Zip(input)), options, context));
}

}  // namespace tieout::fuzz
