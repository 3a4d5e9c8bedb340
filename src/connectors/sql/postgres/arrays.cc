#include "connectors/sql/postgres/arrays.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <span>

#include "base/text.h"
#include "connectors/sql/postgres/spelling.h"
#include "values/cell.h"
#include "values/floats.h"
#include "values/nested.h"
#include "values/time_text.h"

namespace tieout::postgres {
namespace {

struct Dimension {
  int32_t size = 0;
  int32_t first = 1;
};

/// The header of an array, which precedes its items.
class Shape {
 public:
  explicit Shape(WireReader& reader) : count_(static_cast<size_t>(reader.Int32())) {
    if (count_ > dimensions_.size()) throw Garbled();
    reader.Bytes(8);  // Skips the flag for NULL items and the items' type.
    for (Dimension& dimension : std::span(dimensions_).first(count_)) {
      dimension = {reader.Int32(), reader.Int32()};
      // Empty inner arrays are refused, because a few bytes could otherwise describe billions of them.
      if (dimension.size < (count_ > 1 ? 1 : 0)) throw Garbled();
    }
  }

  /// The server sends an empty array without dimensions. This gives it one dimension of size 0.
  std::span<const Dimension> dimensions() const { return std::span(dimensions_).first(std::max<size_t>(count_, 1)); }
  bool counts_from_one() const {
    return std::ranges::all_of(dimensions(), [](const Dimension& dimension) { return dimension.first == 1; });
  }

 private:
  size_t count_;
  std::array<Dimension, 6> dimensions_ = {};
};

/// Appends a JSON number. NaN, infinities and numbers that are too long for the JSON parser are written as strings.
void AppendNumber(std::string_view number, std::string& to) {
  if (IsDigit(number.back()) && number.size() < 300) {
    to += number;
  } else {
    AppendJsonString(to, number);
  }
}

void AppendItem(Wire wire, std::string_view cell, std::string& to) {
  WireReader reader(cell);
  std::array<char, kTimeTextRoom> room;
  char* const text = room.data();
  const auto quote_up_to = [&](const char* end) { AppendJsonString(to, std::string_view(text, end)); };
  switch (wire) {
    case Wire::kBoolean: to += reader.Bytes(1)[0] != 0 ? "true" : "false"; return;
    case Wire::kInt16: to.append(text, WriteInteger(text, reader.Int16())); return;
    case Wire::kInt32: to.append(text, WriteInteger(text, reader.Int32())); return;
    case Wire::kInt64: to.append(text, WriteInteger(text, reader.Int64())); return;
    case Wire::kOid: to.append(text, WriteInteger(text, static_cast<uint32_t>(reader.Int32()))); return;
    case Wire::kFloat: return AppendNumber(Float{std::bit_cast<float>(reader.Int32()), 4}.Meaning().ToString(), to);
    case Wire::kDouble: return AppendNumber(Float{std::bit_cast<double>(reader.Int64()), 8}.Meaning().ToString(), to);
    case Wire::kNumeric: {
      std::string digits(NumericRoom(cell), '\0');
      return AppendNumber(std::string_view(digits.data(), SpellNumeric(cell, digits.data())), to);
    }
    case Wire::kDate: return quote_up_to(SpellDate(cell, text));
    case Wire::kTimestamp:
    case Wire::kInstant: return quote_up_to(SpellTimestamp(cell, wire == Wire::kInstant, text));
    case Wire::kTime: return AppendJsonString(to, PrintClock(Decimal(reader.Int64(), -6)));
    case Wire::kInterval: return quote_up_to(SpellInterval(cell, text));
    case Wire::kUuid: return AppendJsonString(to, PrintCell(Type::Of(TypeId::kUuid), reader.Bytes(16)));
    case Wire::kPaddedText: return AppendJsonString(to, WithoutPadding(cell));
    case Wire::kJsonb: reader.Bytes(1); [[fallthrough]];
    case Wire::kText:
    case Wire::kBytes: return AppendJsonString(to, reader.rest());
  }
}

void AppendItems(Wire wire, std::span<const Dimension> dimensions, WireReader& reader, std::string& to) {
  to += '[';
  for (int32_t place = 0; place < dimensions[0].size; ++place) {
    if (place > 0) to += ", ";
    if (dimensions.size() > 1) {
      AppendItems(wire, dimensions.subspan(1), reader, to);
    } else if (const std::optional<std::string_view> cell = reader.Cell()) {
      AppendItem(wire, *cell, to);
    } else {
      to += "null";
    }
  }
  to += ']';
}

}  // namespace

void AppendArrayAsJson(Wire item, std::string_view cell, std::string& to) {
  WireReader reader(cell);
  const Shape shape(reader);
  if (!shape.counts_from_one()) {
    for (const auto& [size, first] : shape.dimensions()) to += fmt::format("[{}:{}]", first, int64_t{first} + size - 1);
    to += '=';
  }
  AppendItems(item, shape.dimensions(), reader, to);
}

bool AppendListOfBytes(std::string_view cell, std::string& to) {
  WireReader reader(cell);
  const Shape shape(reader);
  if (shape.dimensions().size() > 1 || !shape.counts_from_one()) return false;
  const Type bytes = Type::Of(TypeId::kBytes);
  while (!reader.rest().empty()) AppendChild(to, bytes, reader.Cell());
  return true;
}

}  // namespace tieout::postgres
