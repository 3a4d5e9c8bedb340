#include "expr/lookup.h"

#include <algorithm>
#include <utility>

#include "expr/sql_types.h"
#include "values/floats.h"

namespace tieout::expr {
namespace {

/// Finds a value's region by binary search. `order(constant)` is negative, zero or positive as the value is below,
/// equal to or above the constant.
template <typename Constant>
size_t RegionAmong(const std::vector<Constant>& constants, const auto& order) {
  size_t low = 0;
  for (size_t high = constants.size(); low < high;) {
    const size_t middle = (low + high) / 2;
    const int side = order(constants[middle]);
    if (side == 0) return 2 * middle + 1;
    if (side < 0) {
      high = middle;
    } else {
      low = middle + 1;
    }
  }
  return 2 * low;
}

/// If the cells are stored as integers that sort like their values, calls `visit` with a zero of that integer type and
/// returns true.
bool WithInteger(const Type& stored, const auto& visit) {
  const Form form = FormOf(SqlTypeOf(stored));
  if (form != Form::kWhole && form != Form::kExact) return false;
  const bool is_unsigned = stored.id == TypeId::kUnsigned;
  switch (stored.width) {
    case 1: visit(uint8_t{}); return true;
    case 4: is_unsigned ? visit(uint32_t{}) : visit(int32_t{}); return true;
    case 8: is_unsigned ? visit(uint64_t{}) : visit(int64_t{}); return true;
    case 16: visit(Int128{}); return true;
    default: return false;
  }
}

class LookupNode final : public Predicate {
 public:
  LookupNode(NodePtr value, Lookup lookup, size_t offset)
      : Predicate({std::move(value)}, offset), lookup_(std::move(lookup)), view_(children()[0]->AsColumn()) {
    if (view_) WithInteger(view_->stored, [&]<typename Stored>(Stored) { FindEdges<Stored>(); });
  }

  void Test(const ExpressionInput& input, Rows rows, Truths& out) const override {
    RowList unusual;
    if (view_ && view_->parse != nullptr) {
      rows = unusual = TestSpellings(*input.columns[view_->field], rows, out);
      if (rows.empty()) return;
    } else if (view_ && TestCells(*input.columns[view_->field], rows, out)) {
      return;
    }
    Scalars values(input.rows);
    children()[0]->Evaluate(input, rows, values);
    for (const uint32_t row : rows) {
      out[row] = values[row].is_null() ? lookup_.of_null : lookup_.regions[RegionOf(values[row])];
    }
  }

  TruthSet Possible(const BoundsOfColumn& bounds_of) const override {
    if (!view_) return kAnyTruth;
    ColumnBounds bounds = bounds_of(view_->field);
    if (view_->parse != nullptr) {
      // Text does not sort like the values that it spells, so its bounds help only if they are equal, as they are for a
      // folder's partition column.
      Int128 cell = 0;
      if (!bounds.least || bounds.least != bounds.greatest || !view_->parse(Buffer::CopyOf(*bounds.least).view(), cell))
        return kAnyTruth;
      bounds.least = bounds.greatest = std::string(reinterpret_cast<const char*>(&cell), view_->stored.width);
    }
    TruthSet possible = bounds.may_hold_nulls ? Only(lookup_.of_null) : 0;
    if (!bounds.may_hold_values) return possible;
    const size_t first = bounds.least ? RegionOf(view_->read(*bounds.least)) : 0;
    const size_t last = bounds.greatest ? RegionOf(view_->read(*bounds.greatest)) : lookup_.regions.size() - 1;
    if (first > last) return kAnyTruth;
    for (size_t region = first; region <= last; ++region) possible |= Only(lookup_.regions[region]);
    return possible;
  }

  RowCondition ConditionFor(bool truth) const override {
    const std::optional<ColumnTrace> trace = children()[0]->Trace();
    if (!trace) return RowCondition::Unknown();
    const Type& type = children()[0]->type();
    const Truth wanted = truth ? Truth::kTrue : Truth::kFalse;
    const Truths& regions = lookup_.regions;
    std::vector<RowCondition::Range> ranges;
    for (size_t region = 0; region < regions.size(); ++region) {
      if (regions[region] != wanted) continue;
      const auto bound = [&](size_t constant) {
        return RowCondition::Bound{.value = ValueOf(lookup_.constants[constant], type), .is_included = region % 2 == 1};
      };
      if (region == 0 || regions[region - 1] != wanted)
        ranges.push_back({.low = region == 0 ? std::nullopt : std::optional(bound((region - 1) / 2))});
      ranges.back().high = region + 1 == regions.size() ? std::nullopt : std::optional(bound(region / 2));
    }
    return trace->Within(std::move(ranges), lookup_.of_null == wanted, type);
  }

 private:
  size_t RegionOf(const Scalar& value) const {
    return RegionAmong(lookup_.constants, [&](const Scalar& constant) { return Compare(value, constant); });
  }

  /// Fills `edges_` by binary search, using the same conversions as a row would, so that their rules are not
  /// duplicated.
  template <typename Stored>
  void FindEdges() {
    constexpr bool kSigned = static_cast<Stored>(-1) < Stored{0};
    // A 128-bit range stops one short of the greatest integer, so that its end fits. No decimal or timestamp reaches
    // it.
    constexpr auto kEnd = static_cast<Int128>((UInt128{1} << (8 * sizeof(Stored) - kSigned)) - (sizeof(Stored) == 16));
    Int128 low = kSigned ? -kEnd : 0;
    for (const Scalar& constant : lookup_.constants) {
      for (const int side : {0, 1}) {
        for (Int128 high = kEnd; low < high;) {
          const Int128 middle = (low >> 1) + (high >> 1) + (low & high & 1);
          const auto cell = static_cast<Stored>(middle);
          const Scalar value = view_->read({reinterpret_cast<const char*>(&cell), sizeof(cell)});
          // A narrow integer is stored in more bits than it needs, and a cast gives NULL for values outside its range.
          if (value.is_null() ? middle > 0 : Compare(value, constant) >= side) {
            high = middle;
          } else {
            low = middle + 1;
          }
        }
        edges_.push_back(low);
      }
    }
  }

  void Fill(const Column& column, Rows rows, Truths& out, const auto& region_of) const {
    const Truth* regions = lookup_.regions.data();
    Truth* truths = out.data();
    for (const uint32_t row : rows) truths[row] = regions[region_of(row)];
    if (!column.valid) return;
    const char* valid = column.valid.data();
    for (const uint32_t row : rows) truths[row] = valid[row] != 0 ? truths[row] : lookup_.of_null;
  }

  template <typename Stored>
  void TestIntegers(const Column& column, Rows rows, Truths& out) const {
    const auto cell = [cells = column.values.data()](size_t row) -> Int128 {
      return Load<Stored>(cells + row * sizeof(Stored));
    };
    if (edges_.size() == 2) {
      return Fill(column, rows, out, [cell, at = edges_[0], above = edges_[1]](size_t row) {
        return static_cast<size_t>(cell(row) >= at) + static_cast<size_t>(cell(row) >= above);
      });
    }
    Fill(column, rows, out, [&](size_t row) { return std::ranges::upper_bound(edges_, cell(row)) - edges_.begin(); });
  }

  /// Tests text cells by the fast parser. Returns the rows that it could not parse.
  RowList TestSpellings(const Column& column, Rows rows, Truths& out) const {
    RowList unusual;
    Fill(column, rows, out, [&](uint32_t row) {
      Int128 cell = 0;
      if (!view_->parse(column.views()[row], cell) && !column.IsNull(row)) unusual.push_back(row);
      return std::ranges::upper_bound(edges_, cell) - edges_.begin();
    });
    return unusual;
  }

  /// Tests the cells in a loop specialized for their type. Returns false if there is none.
  bool TestCells(const Column& column, Rows rows, Truths& out) const {
    const Type& stored = view_->stored;
    if (lookup_.constants.empty()) {
      Fill(column, rows, out, [](size_t /*row*/) { return 0; });
    } else if (stored.id == TypeId::kFloat) {
      Fill(column, rows, out, [&](size_t row) {
        const double cell = Float::FromBytes(column.Cell(row)).value;
        return RegionAmong(lookup_.constants, [&](const Scalar& constant) { return Compare(cell, constant.real()); });
      });
    } else if (stored.width == 0) {
      Fill(column, rows, out, [&, cells = column.views()](size_t row) {
        return RegionAmong(lookup_.constants,
                           [&](const Scalar& constant) { return cells[row].compare(constant.text()); });
      });
    } else {
      return WithInteger(stored, [&]<typename Stored>(Stored) { TestIntegers<Stored>(column, rows, out); });
    }
    return true;
  }

  Lookup lookup_;
  std::optional<ColumnView> view_;
  /// For integer cells, this holds the least value of each region but the first.
  std::vector<Int128> edges_;
};

}  // namespace

Lookup Lookup::AnyOf(Scalars constants, Truth elsewhere, Truth of_null) {
  std::ranges::sort(constants, [](const Scalar& a, const Scalar& b) { return Compare(a, b) < 0; });
  const auto repeats =
      std::ranges::unique(constants, [](const Scalar& a, const Scalar& b) { return Compare(a, b) == 0; });
  constants.erase(repeats.begin(), repeats.end());
  Truths regions(2 * constants.size() + 1, elsewhere);
  for (size_t at = 1; at < regions.size(); at += 2) regions[at] = Truth::kTrue;
  return {.constants = std::move(constants), .regions = std::move(regions), .of_null = of_null};
}

NodePtr MakeLookup(NodePtr value, Lookup lookup, size_t offset) {
  return std::make_shared<LookupNode>(std::move(value), std::move(lookup), offset);
}

}  // namespace tieout::expr
