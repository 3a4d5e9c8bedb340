// An input is a byte for the number of columns, a byte for the type of each, and the bytes of a binary COPY.

#include "connectors/sql/postgres/row_decoder.h"
#include "source/spooled_source.h"
#include "support/input.h"
#include "support/reading.h"
#include "support/target.h"

namespace tieout::fuzz {
namespace {

using postgres::Wire;

Field FieldFor(Wire wire, bool is_array) {
  const auto stored = [](Type type) { return Field{.name = "c", .type = std::move(type)}; };
  if (is_array) {
    const Type list = Type::Nested(TypeId::kList, {stored(FieldFor(wire, false).declared_type())});
    return wire == Wire::kBytes ? stored(list) : Field::DeclaredText("c", list);
  }
  switch (wire) {
    case Wire::kBoolean: return stored(Type::Of(TypeId::kBoolean));
    case Wire::kInt16:
    case Wire::kInt32:
    case Wire::kOid: return stored(Type::Integer(32));
    case Wire::kInt64: return stored(Type::Integer(64));
    case Wire::kFloat: return stored(Type::Floating(4));
    case Wire::kDouble: return stored(Type::Floating(8));
    case Wire::kTime: return stored(Type::Temporal(TypeId::kTime, 6));
    case Wire::kUuid: return stored(Type::Of(TypeId::kUuid));
    case Wire::kJsonb: return stored(Type::Of(TypeId::kJson));
    case Wire::kBytes: return stored(Type::Of(TypeId::kBytes));
    case Wire::kNumeric: return Field::DeclaredText("c", Type::AnyNumber());
    case Wire::kDate:
    case Wire::kTimestamp:
    case Wire::kInstant: return Field::DeclaredText("c", Type::Temporal(TypeId::kTimestamp, 6));
    case Wire::kInterval: return Field::DeclaredText("c", Type::Of(TypeId::kInterval));
    default: return stored(Type::Of(TypeId::kText));
  }
}

class CopiedTable final : public SpooledSource {
 public:
  CopiedTable(std::string_view input, Context& context) : SpooledSource("input", context) {
    plans_.resize(TakeByte(input) % 4);
    for (postgres::ColumnPlan& plan : plans_) {
      const uint8_t type = TakeByte(input);
      plan.wire = static_cast<Wire>(type % 128 % (static_cast<int>(Wire::kBytes) + 1));
      plan.is_array = type >= 128;
      mutable_fields().push_back(plan.field = FieldFor(plan.wire, plan.is_array));
    }
    message_ = input;
  }

 private:
  void Copy(const std::vector<int>& columns, Spool& spool) override {
    SpoolWriter writer(spool, 0, WidthsOf(columns));
    postgres::RowDecoder decoder(plans_, writer, name());
    decoder.Decode(message_);
    decoder.Finish();
  }

  std::vector<postgres::ColumnPlan> plans_;
  std::string_view message_;
};

}  // namespace

void Postgres(std::string_view input) {
  Context context(ResourcesWith());
  CopiedTable table(input, context);
  table.Fetch({.columns = AllColumns(table)});
  ReadRows(table);
}

}  // namespace tieout::fuzz
