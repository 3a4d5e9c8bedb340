#include "support/parquet_builder.h"

#include <initializer_list>

#include "base/buffer.h"
#include "connectors/formats/parquet/snappy.h"

namespace tieout::fuzz {
namespace {

// These helpers write Thrift's compact protocol. Each field states its full id, so none depends on the one before.

enum Tag : char { kInt32 = 5, kInt64 = 6, kString = 8, kList = 9, kStruct = 12 };

std::string Signed(int64_t number) {
  std::string bytes;
  uint64_t rest = (static_cast<uint64_t>(number) << 1) ^ static_cast<uint64_t>(number >> 63);
  for (; rest >= 0x80; rest >>= 7) bytes += static_cast<char>(rest | 0x80);
  return bytes + static_cast<char>(rest);
}

std::string Member(Tag tag, int id, const std::string& value) { return static_cast<char>(tag) + Signed(id) + value; }
std::string Int32(int id, int64_t number) { return Member(kInt32, id, Signed(number)); }
std::string Int64(int id, int64_t number) { return Member(kInt64, id, Signed(number)); }
std::string Struct(int id, const std::string& members) { return Member(kStruct, id, members + '\0'); }
std::string ShortText(const std::string& text) { return static_cast<char>(text.size()) + text; }

std::string List(int id, Tag tag, std::initializer_list<std::string> items) {
  std::string bytes(1, static_cast<char>(items.size() << 4 | tag));
  for (const std::string& item : items) bytes += tag == kStruct ? item + '\0' : item;
  return Member(kList, id, bytes);
}

std::string HeaderOf(const ParquetPage& page, bool is_snappy) {
  constexpr int kRunLengths = 3;
  const bool is_second = page.kind == ParquetPage::Kind::kDataOfVersion2;
  const int64_t stored = std::ssize(page.bytes);
  const int64_t levels = is_second ? std::min<int64_t>(page.level_bytes, stored) : 0;
  const int64_t size = is_snappy ? levels + SnappyLength(page.bytes.substr(levels)).value_or(0) : stored;
  const std::string start = Int32(2, size) + Int32(3, stored);
  if (is_second) {
    return Int32(1, 3) + start +
           Struct(8, Int32(1, page.values) + Int32(2, page.nulls) + Int32(3, page.values) + Int32(4, page.encoding) +
                         Int32(5, page.level_bytes) + Int32(6, 0));
  }
  const std::string values = Int32(1, page.values) + Int32(2, page.encoding);
  if (page.kind == ParquetPage::Kind::kDictionary) return Int32(1, 2) + start + Struct(7, values);
  return Int32(1, 0) + start + Struct(5, values + Int32(3, kRunLengths) + Int32(4, kRunLengths));
}

}  // namespace

std::string BuildParquet(const ParquetColumn& column) {
  std::string pages;
  int64_t rows = 0;
  for (const ParquetPage& page : column.pages) {
    (pages += HeaderOf(page, column.is_snappy) + '\0') += page.bytes;
    if (page.kind != ParquetPage::Kind::kDictionary) rows += page.values;
  }
  const std::string name = ShortText("id");
  const std::string root = Member(kString, 4, ShortText("schema")) + Int32(5, 1);
  const std::string leaf = Int32(1, column.physical_type) + Int32(2, column.length) +
                           Int32(3, column.is_optional ? 1 : 0) + Member(kString, 4, name) +
                           (column.converted_type < 0 ? "" : Int32(6, column.converted_type)) +
                           (column.precision == 0 ? "" : Int32(7, column.scale) + Int32(8, column.precision));
  const std::string chunk =
      Int64(2, 4) + Struct(3, Int32(1, column.physical_type) + List(2, kInt32, {Signed(0)}) + List(3, kString, {name}) +
                                  Int32(4, column.is_snappy ? 1 : 0) + Int64(5, rows) + Int64(6, std::ssize(pages)) +
                                  Int64(7, std::ssize(pages)) + Int64(9, 4));
  const std::string group = List(1, kStruct, {chunk}) + Int64(2, std::ssize(pages)) + Int64(3, rows);
  const std::string footer =
      Int32(1, 1) + List(2, kStruct, {root, leaf}) + Int64(3, rows) + List(4, kStruct, {group}) + '\0';
  std::string file = "PAR1" + pages + footer;
  AppendRaw(file, static_cast<uint32_t>(footer.size()));
  return file + "PAR1";
}

}  // namespace tieout::fuzz
