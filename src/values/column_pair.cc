#include "values/column_pair.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <numeric>
#include <tuple>
#include <utility>

#include "base/unicode.h"
#include "values/nested.h"
#include "values/notation.h"

namespace tieout {
namespace {

/// Returns the type that two untyped columns are both read as, given the inferred type of each.
Type AgreeOn(const Type& left, const Type& right) {
  const auto says_little = [](const Type& type) { return type.id == TypeId::kNull || type.id == TypeId::kText; };
  if (says_little(left)) return right.id == TypeId::kNull ? Type::Of(TypeId::kText) : right;
  if (says_little(right)) return left;
  if (IsDateOrTimestamp(left) && IsDateOrTimestamp(right)) return left.id == TypeId::kTimestamp ? left : right;
  if (left.id == TypeId::kDecimal && right.id == TypeId::kDecimal) return left.scale >= right.scale ? left : right;
  return right.id == TypeId::kBoolean ? right : left;
}

/// Picks the storage that holds more values. Either is correct, since misfits are compared by value, but this is
/// faster.
const Type& Roomier(const Type& left, const Type& right) {
  const auto room = [](const Type& type) {
    return std::tuple(type.id != TypeId::kNull && type.id != TypeId::kText, type.id != TypeId::kBoolean,
                      type.id == TypeId::kFloat, type.scale, type.width);
  };
  return room(left) >= room(right) ? left : right;
}

bool HoldsAtAnyDepth(const Type& type, bool (*test)(const Type&)) {
  return test(type) ||
         std::ranges::any_of(type.children, [&](const Field& child) { return HoldsAtAnyDepth(child.type, test); });
}

void MarkUnlikeBytes(const Column& left, const Column& right, uint8_t* unlike) {
  const size_t rows = left.rows;
  if (left.width == 0) {
    const std::string_view* a = left.views();
    const std::string_view* b = right.views();
    for (size_t row = 0; row < rows; ++row) unlike[row] = static_cast<uint8_t>(!SameBytes(a[row], b[row]));
  } else {
    WithWidth(left.width, [unlike, rows, a = left.values.data(), b = right.values.data()](auto width) {
      for (size_t row = 0; row < rows; ++row) {
        unlike[row] = static_cast<uint8_t>(std::memcmp(a + row * width, b + row * width, width) != 0);
      }
    });
  }
  if (!left.valid && !right.valid) return;
  const Buffer a = left.valid ? left.valid : Buffer::Filled(rows, 1);
  const Buffer b = right.valid ? right.valid : Buffer::Filled(rows, 1);
  const auto* left_valid = a.as<uint8_t>();
  const auto* right_valid = b.as<uint8_t>();
  for (size_t row = 0; row < rows; ++row) unlike[row] |= left_valid[row] ^ right_valid[row];
}

}  // namespace

ColumnPair::ColumnPair(const Both<Field>& fields, Both<TimeZone> zones, const std::optional<Type>& forced)
    : both_untyped_(fields[kLeft].is_untyped() && fields[kRight].is_untyped()),
      reads_empty_as_null_(fields[kLeft].empty_is_null || fields[kRight].empty_is_null) {
  for (const Side side : kSides) {
    const Field& own = fields[side];
    const Field& other = fields[Other(side)];
    names_its_zone_[side] = own.apparent_type().zoned;
    readers_[side].stored = own.type;
    readers_[side].read_as = other.type.id == TypeId::kNull ? own.apparent_type() : other.declared_type();
    if (both_untyped_) readers_[side].read_as = AgreeOn(*fields[kLeft].inferred, *fields[kRight].inferred);
    // Objects in a JSON file are certainly JSON, so the text that they are compared with is parsed as JSON too.
    const auto holds_json = [](const Field& field) { return field.inferred && field.inferred->id == TypeId::kJson; };
    if (readers_[side].read_as.id == TypeId::kText && std::ranges::any_of(fields, holds_json))
      readers_[side].read_as = Type::ForText("json");
    if (forced && other.declared_type().id == TypeId::kText) readers_[side].read_as = *forced;
    if (own.is_declared) readers_[side].read_as = own.declared_type();
    readers_[side].trims_numbers = own.is_untyped() && other.declared_type().is_numeric();
  }
  ReconcileNotations(fields);
  const Type& left = readers_[kLeft].value_type();
  const Type& right = readers_[kRight].value_type();
  // Two dates, or two local times in the same zone, are compared without converting them.
  const auto is_clock = [](const Field& field) {
    return IsDateOrTimestamp(field.declared_type()) && !field.declared_type().zoned;
  };
  const bool both_days = left.id == TypeId::kDate && right.id == TypeId::kDate;
  if (both_days || (is_clock(fields[kLeft]) && is_clock(fields[kRight]) && zones[kLeft] == zones[kRight])) zones = {};
  for (const Side side : kSides) {
    const Type& type = readers_[side].value_type();
    const bool needs_zone = HoldsAtAnyDepth(type, IsDateOrTimestamp) || type.id == TypeId::kJson;
    if (needs_zone && !readers_[side].stored.zoned) readers_[side].zone = zones[side];
  }

  common_ = Roomier(left, right);
  const bool in_utc = readers_[kLeft].zone.is_utc() && readers_[kRight].zone.is_utc();
  stored_alike_ = fields[kLeft].type.StoredLike(fields[kRight].type) && readers_[kLeft].zone == readers_[kRight].zone &&
                  (in_utc || fields[kLeft].type.Name() == fields[kRight].type.Name()) &&
                  SameNotation(readers_[kLeft].notation.get(), readers_[kRight].notation.get());
}

void ColumnPair::ReconcileNotations(const Both<Field>& fields) {
  for (const Side side : kSides) {
    const Field& other = fields[Other(side)];
    std::shared_ptr<const Notation> notation = fields[side].notation;
    if (notation && notation->is_open() && other.notation && notation->IsWrittenLike(*other.notation)) {
      notation = other.notation;
    } else if (notation && notation->is_open() && notation->Serves(readers_[side].read_as)) {
      const TypeId partner = other.inferred.value_or(other.type).id;
      if (partner != TypeId::kNull && partner != TypeId::kText) open_side_ = side;
    } else if (!notation && both_untyped_ && other.notation) {
      // This side's sample may just not have shown the notation. It borrows the other side's, so that the same text
      // means the same on both.
      Notation borrowed = *other.notation;
      borrowed.is_borrowed =
          borrowed.number ? borrowed.number->decimal_mark == ',' : borrowed.date && !borrowed.date->format.empty();
      notation = std::make_shared<Notation>(std::move(borrowed));
    }
    if (notation && !notation->is_open() && notation->Serves(readers_[side].read_as))
      readers_[side].notation = notation;
  }
}

bool ColumnPair::Holds(bool (*test)(const Type&)) const {
  return std::ranges::any_of(readers_,
                             [&](const CellReader& reader) { return HoldsAtAnyDepth(reader.value_type(), test); });
}

Conformed ColumnPair::Conform(Side side, const Column& column) const {
  return ConformTo(common_, readers_[side], column);
}

std::optional<Both<Column>> ColumnPair::FindUnlike(const Column& left, const Column& right, RowList& rows) const {
  std::optional<Both<Column>> columns;
  const Buffer marks(left.rows);
  auto* unlike = marks.as<uint8_t>();
  if (stored_alike_) {
    MarkUnlikeBytes(left, right, unlike);
  } else {
    Both<Conformed> conformed = {Conform(kLeft, left), Conform(kRight, right)};
    MarkUnlikeBytes(conformed[kLeft].column, conformed[kRight].column, unlike);
    for (const Conformed& side : conformed) {
      for (const uint32_t row : side.misfits) unlike[row] = 1;
    }
    columns = {std::move(conformed[kLeft].column), std::move(conformed[kRight].column)};
  }
  const size_t before = rows.size();
  rows.resize(before + std::accumulate(unlike, unlike + left.rows, uint32_t{0}));
  uint32_t* next = rows.data() + before;
  // The flags are scanned a word at a time, since most words are zero. The padding after the last flag is zero too.
  for (size_t word = 0; word < left.rows; word += sizeof(uint64_t)) {
    for (auto bits = Load<uint64_t>(unlike + word); bits != 0; bits &= bits - 1)
      *next++ = static_cast<uint32_t>(word + static_cast<size_t>(std::countr_zero(bits)) / 8);
  }
  return columns;
}

bool ColumnPair::unlike_is_changed() const {
  return stored_alike_ && !relaxations_.any() && common_.id != TypeId::kFloat && IsConformed(common_, readers_[kLeft]);
}

Verdict ColumnPair::Judge(const Value& left, const Value& right) const {
  if (left == right) return Verdict::kEqual;
  if (!relaxations_.any()) return Verdict::kChanged;
  const bool tolerated = relaxations_.relaxes_text() ? IsTolerated(Relaxed(kLeft, left), Relaxed(kRight, right))
                                                     : IsTolerated(left, right);
  return tolerated ? Verdict::kTolerated : Verdict::kChanged;
}

bool ColumnPair::IsTolerated(const Value& left, const Value& right) const {
  if (left.kind() != right.kind() || left.items().size() != right.items().size()) return false;
  if (left.has_items()) {
    for (size_t i = 0; i < left.items().size(); ++i) {
      const bool is_name = left.kind() == Value::Kind::kObject && i % 2 == 0;
      if (is_name ? left.items()[i] != right.items()[i] : !IsTolerated(left.items()[i], right.items()[i])) return false;
    }
    return true;
  }
  const std::optional<Tolerance>& tolerance = left.is_temporal() ? relaxations_.time : relaxations_.number;
  const bool measurable = left.is_temporal() || left.kind() == Value::Kind::kNumber;
  return (measurable && tolerance && tolerance->Covers(left.number(), right.number())) || left == right;
}

Value ColumnPair::Relaxed(Side side, const Value& value) const {
  if (!relaxations_.relaxes_text()) return value;
  const auto relax_leaves = [&](const auto& self, const Value& part) -> Value {
    if (part.kind() == Value::Kind::kText) return Value::Holding(Value::Kind::kText, relaxations_.Apply(part.bytes()));
    if (!part.has_items()) return part;
    const bool is_list = part.kind() == Value::Kind::kList;
    std::vector<Value> items(part.items().begin(), part.items().end());
    for (size_t i = is_list ? 0 : 1; i < items.size(); i += is_list ? 1 : 2) items[i] = self(self, items[i]);
    return is_list ? Value::List(std::move(items)) : Value::Object(std::move(items));
  };
  const CellReader& reader = readers_[side];
  if (relaxations_.whitespace && value.kind() == Value::Kind::kText && reader.read_as.id != TypeId::kText) {
    // " 5" does not parse as a number, but it does once it is trimmed.
    const Value trimmed = Value::Holding(Value::Kind::kText, SqueezeWhitespace(value.bytes()));
    const std::optional<Value> parsed = reader.notation ? reader.Parse(trimmed.bytes()) : std::nullopt;
    return relax_leaves(relax_leaves, parsed ? *parsed : Coerce(trimmed, reader.read_as, reader.zone));
  }
  return relax_leaves(relax_leaves, value);
}

void ColumnPair::AppendLikeness(Likeness likeness, Side side, const Column& column, size_t row, std::string& to) const {
  const bool relaxed = likeness == Likeness::kRelaxed && relaxations_.relaxes_text();
  if (stored_alike_ && (likeness == Likeness::kIdentical || unlike_is_changed())) {
    AppendChild(to, readers_[side].stored, column.CellOrNull(row));
  } else if (relaxed) {
    Relaxed(side, readers_[side].Read(column, row)).AppendCanonical(to);
  } else {
    readers_[side].Read(column, row).AppendCanonical(to);
  }
}

}  // namespace tieout
