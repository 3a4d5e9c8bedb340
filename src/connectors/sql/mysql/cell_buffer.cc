#include "connectors/sql/mysql/cell_buffer.h"

#include "base/text.h"
#include "values/time_text.h"

namespace tieout::mysql {
namespace {

char* SpellTime(Wire wire, const MYSQL_TIME& time, char* to) {
  if (wire == Wire::kTime) {
    if (time.neg != 0) *to++ = '-';
  } else {
    to = WriteDate(to, {time.year, static_cast<int>(time.month), static_cast<int>(time.day)});
    if (wire == Wire::kDate) return to;
    *to++ = ' ';
  }
  to = WriteClock(to, int64_t{time.hour} * 3600 + time.minute * 60 + time.second,
                  static_cast<uint32_t>(time.second_part));
  // The zero timestamp is not an instant. It gets no zone, so that it equals its text in a dump.
  if (wire == Wire::kInstant && time.month != 0) *to++ = 'Z';
  return to;
}

/// Removes the padding of ZEROFILL, with which the text would not be read as a number.
std::string_view WithoutLeadingZeros(std::string_view number) {
  while (number.size() > 1 && number[0] == '0' && IsDigit(number[1])) number.remove_prefix(1);
  return number;
}

uint64_t BigEndian(std::string_view bytes) {
  uint64_t number = 0;
  for (const char byte : bytes) number = number << 8 | static_cast<uint8_t>(byte);
  return number;
}

}  // namespace

MYSQL_BIND CellBuffer::TargetFor(Wire wire) {
  MYSQL_BIND target{};
  target.length = &length;
  target.is_null = &is_null;
  target.is_unsigned = static_cast<my_bool>(wire == Wire::kUnsigned);
  const auto aim = [&](enum_field_types type, void* buffer, size_t size) {
    target.buffer_type = type;
    target.buffer = buffer;
    target.buffer_length = size;
    return target;
  };
  switch (wire) {
    case Wire::kSigned:
    case Wire::kUnsigned: return aim(MYSQL_TYPE_LONGLONG, &number, sizeof(number));
    case Wire::kFloat: return aim(MYSQL_TYPE_FLOAT, &number, sizeof(float));
    case Wire::kDouble: return aim(MYSQL_TYPE_DOUBLE, &number, sizeof(double));
    case Wire::kDate:
    case Wire::kDateTime:
    case Wire::kInstant: return aim(MYSQL_TYPE_DATETIME, &time, sizeof(time));
    case Wire::kTime: return aim(MYSQL_TYPE_TIME, &time, sizeof(time));
    default: return aim(MYSQL_TYPE_BLOB, bytes.data(), bytes.size());
  }
}

bool SpoolCell(const ColumnPlan& plan, const CellBuffer& slot, size_t column, SpoolWriter& writer) {
  const auto write_number = [&](uint64_t number) {
    if (plan.field.type.width == 8) {
      writer.AppendFixed(column, number);
      return true;
    }
    const auto narrow = static_cast<uint32_t>(number);
    writer.AppendFixed(column, narrow);
    return number == (plan.wire == Wire::kSigned ? static_cast<uint64_t>(static_cast<int32_t>(narrow)) : narrow);
  };
  switch (plan.wire) {
    case Wire::kSigned:
    case Wire::kUnsigned:
    case Wire::kFloat:
    case Wire::kDouble: return write_number(slot.number);
    case Wire::kBits: return slot.length <= sizeof(uint64_t) && write_number(BigEndian(slot.text()));
    case Wire::kDecimal: writer.Append(column, WithoutLeadingZeros(slot.text())); return true;
    case Wire::kDate:
    case Wire::kDateTime:
    case Wire::kInstant:
    case Wire::kTime: {
      char* const text = writer.Reserve(column, kTimeTextRoom);
      writer.Commit(column, static_cast<size_t>(SpellTime(plan.wire, slot.time, text) - text));
      return true;
    }
    default: writer.Append(column, slot.text()); return plan.field.type.width == 0;
  }
}

}  // namespace tieout::mysql
