#include "connectors/sql/mysql/rows.h"

#include <mysql.h>

#include <string_view>

#include "base/text.h"
#include "values/time_text.h"

namespace tieout::mysql {
namespace {

/// The buffers into which the library writes one column's value.
struct Slot {
  uint64_t number = 0;
  MYSQL_TIME time = {};
  std::string bytes = std::string(256, '\0');
  unsigned long length = 0;
  my_bool is_null = 0;

  MYSQL_BIND TargetFor(Wire wire) {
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

  std::string_view text() const { return {bytes.data(), length}; }
};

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

/// Spools one value. Returns false if it does not fit the type that the column had when it was opened.
bool Write(const ColumnPlan& plan, const Slot& slot, size_t column, SpoolWriter& writer) {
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

}  // namespace

void CopyRows(Statement& statement, const std::vector<WantedColumn>& wanted, SpoolWriter& writer,
              const std::string& source_name) {
  const auto fail_as_altered = [&](const ColumnPlan& plan) {
    Fail("{}: column \"{}\" changed its type while it was read; run again, or CAST it in a SELECT", source_name,
         plan.field.name);
  };
  statement.Execute();
  const std::vector<ColumnPlan> columns = statement.Columns();
  std::vector<Slot> slots(wanted.size());
  // The library skips a column whose target has the null type.
  MYSQL_BIND nowhere{};
  nowhere.buffer_type = MYSQL_TYPE_NULL;
  std::vector<MYSQL_BIND> targets(columns.size(), nowhere);
  for (size_t column = 0; column < wanted.size(); ++column) {
    const auto& [place, plan] = wanted[column];
    if (place >= columns.size() || columns[place].wire != plan.wire || columns[place].field.name != plan.field.name)
      fail_as_altered(plan);
    targets[place] = slots[column].TargetFor(plan.wire);
  }
  statement.Bind(targets.data());
  while (statement.Fetch()) {
    bool has_grown = false;
    for (size_t column = 0; column < wanted.size(); ++column) {
      const auto& [place, plan] = wanted[column];
      Slot& slot = slots[column];
      if (slot.is_null != 0) {
        writer.AppendNull(column);
        continue;
      }
      if (slot.length > slot.bytes.size()) {
        slot.bytes.resize(slot.length + slot.length / 4);
        targets[place] = slot.TargetFor(plan.wire);
        statement.FetchAgain(place, targets[place]);
        has_grown = true;
      }
      if (!Write(plan, slot, column, writer)) fail_as_altered(plan);
    }
    if (has_grown) statement.Bind(targets.data());
    writer.EndRow();
  }
  writer.Flush();
}

}  // namespace tieout::mysql
