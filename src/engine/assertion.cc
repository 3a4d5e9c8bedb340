#include "engine/assertion.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <unordered_map>

#include "advice/reading_notes.h"
#include "base/error.h"
#include "plan/inputs.h"
#include "source/cursor.h"
#include "source/empty_as_null.h"
#include "source/numbered_source.h"
#include "values/floats.h"

namespace tieout {
namespace {

/// Holds a column's type for strict comparison. A text file does not state widths or units, so an inferred type agrees
/// with any of them.
struct StrictType {
  Type type;
  bool is_inferred;

  static StrictType Of(const Field& field) {
    if (!field.is_untyped() || !field.inferred || field.inferred->id != TypeId::kDecimal)
      return {field.inferred.value_or(field.type), field.is_untyped()};
    return {field.inferred->scale > 0 ? Type::Floating(8) : Type::Integer(64), true};
  }

  bool Fits(const Type& other) const {
    if (!is_inferred) return false;
    if (type.id == TypeId::kInteger) return other.id == TypeId::kInteger || other.id == TypeId::kUnsigned;
    return type.id == TypeId::kNull || (type.id == TypeId::kTimestamp && other.id == TypeId::kTimestamp);
  }

  bool Matches(const StrictType& other) const {
    return type.Name() == other.type.Name() || Fits(other.type) || other.Fits(type);
  }
};

template <typename Real>
bool FloatsDiffer(Real a, Real b, FloatingComparison comparison) {
  if (a == b || (std::isnan(a) && std::isnan(b))) return false;
  if (comparison == FloatingComparison::kExact || !std::isfinite(a) || !std::isfinite(b)) return true;
  const Real threshold = sizeof(Real) == sizeof(double) ? static_cast<Real>(0.0001) : static_cast<Real>(0.005);
  const Real gap = std::abs(a - b);
  if (comparison == FloatingComparison::kAbsolute) return gap > threshold;
  const Real smaller = std::min(std::abs(a), std::abs(b));
  return smaller == 0 || gap / smaller > threshold;
}

/// Tracks a column that both tables have, and holds its first difference once that is found.
struct SharedColumn {
  std::string name;
  Both<int> fields;
  ColumnPair pair;
  /// The size of the column's floats in bytes, or 0 if it holds none.
  size_t float_width = 0;
  std::optional<std::string> difference;

  void Search(const Column& actual, const Column& expected, uint64_t first_row, FloatingComparison comparison) {
    RowList unlike;
    pair.FindUnlike(actual, expected, unlike);
    for (const uint32_t row : unlike) {
      const Both<Value> values = {pair.reader(kLeft).Read(actual, row), pair.reader(kRight).Read(expected, row)};
      if (values[kLeft] == values[kRight]) continue;
      std::string suffix;
      if (float_width != 0 && values[kLeft].kind() == Value::Kind::kNumber &&
          values[kRight].kind() == Value::Kind::kNumber) {
        const double a = Float::Nearest(values[kLeft].number(), float_width).value;
        const double b = Float::Nearest(values[kRight].number(), float_width).value;
        const bool is_double = float_width == sizeof(double);
        // In an exact comparison, two texts differ even if they round to the same double.
        const bool differs = comparison == FloatingComparison::kExact ||
                             (is_double ? FloatsDiffer(a, b, comparison)
                                        : FloatsDiffer(static_cast<float>(a), static_cast<float>(b), comparison));
        if (!differs) continue;
        const Float gap{.value = is_double ? std::abs(a - b) : std::abs(static_cast<float>(a) - static_cast<float>(b)),
                        .width = is_double ? 8U : 4U};
        suffix = fmt::format(" (difference = {})", gap.ToString());
      }
      difference = fmt::format(
          "Column {} different from the expected set, first difference at row {} encountered {} expected {}{}", name,
          first_row + row, pair.reader(kLeft).Print(actual, row).value_or("null"),
          pair.reader(kRight).Print(expected, row).value_or("null"), suffix);
      return;
    }
  }
};

using Places = std::unordered_map<std::string_view, size_t>;

Places PlacesByName(const std::vector<Field>& fields) {
  Places places;
  for (size_t place = 0; place < fields.size(); ++place) places.emplace(fields[place].name, place);
  return places;
}

class Assertion {
 public:
  Assertion(const Both<Table>& tables, const TableDiffOptions& options, Context& context)
      : tables_(&tables), options_(options), context_(&context) {
    std::ranges::move(OpenBoth(tables, context), sources_.begin());
  }

  std::vector<std::string> Run() {
    FetchBoth({sources_[kLeft].get(), sources_[kRight].get()},
              {FetchRequest{AllColumns(*sources_[kLeft])}, FetchRequest{AllColumns(*sources_[kRight])}}, *context_);
    const Both<uint64_t> sizes = {CountRows(*sources_[kLeft], *context_).back(),
                                  CountRows(*sources_[kRight], *context_).back()};
    if (sizes[kLeft] != sizes[kRight])
      lines_.push_back(fmt::format("Result table has size {} vs. expected {}", sizes[kLeft], sizes[kRight]));
    const size_t before_schema = lines_.size();
    CompareSchemas();
    if (lines_.size() < options_.max_diffs && (lines_.size() == before_schema || options_.keep_going))
      CompareValues(std::min(sizes[kLeft], sizes[kRight]));
    for (const std::shared_ptr<Source>& source : sources_) {
      for (Note& note : source->Finish()) context_->progress().Remark(std::move(note.message));
    }
    lines_.resize(std::min(lines_.size(), options_.max_diffs));
    return lines_;
  }

 private:
  void CompareSchemas() {
    const std::vector<Field>& actual = sources_[kLeft]->fields();
    const std::vector<Field>& expected = sources_[kRight]->fields();
    const Both<TimeZone> zones = ZonesOf(*tables_);
    const Both<Places> places = {PlacesByName(actual), PlacesByName(expected)};
    for (const Field& field : actual) {
      if (!places[kRight].contains(field.name)) lines_.push_back(fmt::format("Column {} not expected", field.name));
    }
    for (size_t place = 0; place < expected.size(); ++place) {
      const Field& field = expected[place];
      const auto found = places[kLeft].find(field.name);
      if (found == places[kLeft].end()) {
        lines_.push_back(fmt::format("Expected column {} not found", field.name));
        continue;
      }
      const Field& own = actual[found->second];
      const Both<int> fields = {static_cast<int>(found->second), static_cast<int>(place)};
      if (fields[kLeft] != fields[kRight] && !options_.ignore_column_order) {
        lines_.push_back(
            fmt::format("Expected column {} is found but not on expected position ({})", field.name, place));
      }
      const Both<StrictType> types = {StrictType::Of(own), StrictType::Of(field)};
      if (!types[kLeft].Matches(types[kRight])) {
        lines_.push_back(fmt::format("Expected type of {} is {} actual type is {}", field.name,
                                     types[kRight].type.Name(), types[kLeft].type.Name()));
        continue;
      }
      const size_t float_width = types[kRight].type.id == TypeId::kFloat ? types[kRight].type.width : 0;
      watched_.push_back(
          {field.name, fields, ColumnPair({own, field}, zones, std::nullopt), float_width, std::nullopt});
      RefuseOpenDates(watched_.back().pair, field.name, {sources_[kLeft].get(), sources_[kRight].get()}, fields);
    }
  }

  Cursor Open(Side side, const std::vector<int>& columns) {
    std::vector<ReadRequest> requests;
    requests.reserve(sources_[side]->split_count());
    for (size_t split = 0; split < sources_[side]->split_count(); ++split)
      requests.push_back({.split = split, .columns = columns});
    return {*sources_[side], std::move(requests)};
  }

  void CompareValues(uint64_t rows_in_all) {
    Both<std::vector<int>> columns;
    for (const SharedColumn& column : watched_) {
      for (const Side side : kSides) columns[side].push_back(column.fields[side]);
    }
    ReadEmptyAsNull(sources_, columns);
    Both<Cursor> cursors = {Open(kLeft, columns[kLeft]), Open(kRight, columns[kRight])};
    context_->progress().Begin("compare", rows_in_all);
    bool is_open = !watched_.empty();
    uint64_t first_row = 0;
    while (is_open && cursors[kLeft].Fill() && cursors[kRight].Fill()) {
      context_->CheckInterrupt();
      const size_t rows = std::min(cursors[kLeft].rows_left(), cursors[kRight].rows_left());
      const Both<SourceBatch> batches = {cursors[kLeft].Take(rows), cursors[kRight].Take(rows)};
      // Once enough columns differ, later columns no longer matter, but earlier ones must still be searched.
      is_open = false;
      for (size_t i = 0, lines = lines_.size(); i < watched_.size() && lines < options_.max_diffs; ++i) {
        if (!watched_[i].difference)
          watched_[i].Search(batches[kLeft].columns[i], batches[kRight].columns[i], first_row,
                             options_.floating_comparison);
        lines += static_cast<size_t>(watched_[i].difference.has_value());
        is_open |= !watched_[i].difference;
      }
      first_row += rows;
      context_->progress().AddRows(rows);
      context_->progress().AddSteps(rows);
    }
    Ensure(!is_open || first_row == rows_in_all, "every row that was counted is compared");
    for (const SharedColumn& column : watched_) {
      if (column.difference) lines_.push_back(*column.difference);
    }
  }

  const Both<Table>* tables_;
  TableDiffOptions options_;
  Context* context_;
  Both<std::shared_ptr<Source>> sources_;
  std::vector<SharedColumn> watched_;
  std::vector<std::string> lines_;
};

}  // namespace

std::vector<std::string> RunAssertion(const Both<Table>& tables, const TableDiffOptions& options, Context& context) {
  if (options.max_diffs == 0)
    throw OptionError(Message::Format("{} 0 could never fail; give 1 or more", "max-diffs"_option));
  return Assertion(tables, options, context).Run();
}

}  // namespace tieout
