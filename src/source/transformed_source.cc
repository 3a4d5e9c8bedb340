#include "source/transformed_source.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <numeric>
#include <optional>
#include <ranges>
#include <utility>

#include "base/error.h"
#include "expr/expression.h"
#include "options/option.h"
#include "source/read_ahead.h"

namespace tieout {
namespace {

class ExpressionSource final : public TransformedSource {
 public:
  ExpressionSource(std::shared_ptr<Source> source, RowTransform transform)
      : TransformedSource(std::move(source)),
        scope_{.table = name(),
               .fields = inner().fields(),
               .zone = transform.zone,
               .now = transform.now,
               .masked = std::move(transform.masked),
               .own_name = transform.own_name},
        fields_(scope_.fields),
        formulas_(fields_.size()),
        takes_shortcuts_(transform.takes_shortcuts),
        may_change_zone_(transform.may_change_zone),
        side_(transform.side),
        filtered_(inner().NeedsFetch() ? 0 : split_count()) {
    for (const RowTransform::Filter& filter : transform.filters) {
      filters_.emplace_back(Expression::Use::kFilter, filter.option, filter.expression, scope_);
    }
    for (const RowTransform::Assignment& assignment : transform.assignments) Assign(assignment);
    if (transform.infer_notations && !inner().NeedsFetch()) InferNotations(transform);
  }

  const std::vector<Field>& fields() const override { return fields_; }

  void Fetch(const FetchRequest& request) override {
    if (!inner().NeedsFetch()) return;
    FetchRequest own = request;
    own.columns = ColumnsBehind(request.columns);
    Include(FilteredColumns(), own.columns);
    if (takes_shortcuts_ && !request.needs_every_row)
      own.condition = RowCondition::AllOf({FilterCondition(), request.condition});
    own.is_masked |= std::ranges::any_of(filters_, &Expression::reads_masked);
    // An expression is bound to the types that its columns have now.
    std::vector<int> bound = FilteredColumns();
    for (const std::optional<Expression>& formula : formulas_) {
      if (formula) Include(formula->columns(), bound);
    }
    std::erase_if(own.retypable,
                  [&](int column) { return !IsAsStored(column) || std::ranges::count(bound, column) > 0; });
    inner().Fetch(own);
    for (const int column : own.retypable) {
      const auto place = static_cast<size_t>(column);
      fields_[place] = scope_.fields[place] = inner().fields()[place];
    }
    filtered_ = std::vector<std::atomic<uint64_t>>(split_count());
  }

  std::optional<uint32_t> RowsIn(size_t split) const override {
    return filters_.empty() ? inner().RowsIn(split) : std::nullopt;
  }
  std::optional<uint32_t> UnfilteredRowsIn(size_t split) const override { return inner().UnfilteredRowsIn(split); }
  std::vector<std::string> LabelsOf(size_t split) const override { return inner().LabelsOf(split); }
  bool WaitsForNetwork() const override { return inner().WaitsForNetwork(); }
  bool IsColumnar() const override { return inner().IsColumnar(); }
  std::string RawDialect() const override { return assigns_ ? std::string() : inner().RawDialect(); }

  std::optional<RowList> PositionsStoredUnlike(ColumnOfSplit own, const Source& other,
                                               ColumnOfSplit theirs) const override {
    const auto* peer = dynamic_cast<const ExpressionSource*>(&other);
    if (peer == nullptr || !IsAsStored(own.column) || !peer->IsAsStored(theirs.column)) return std::nullopt;
    return inner().PositionsStoredUnlike(own, peer->inner(), theirs);
  }

  ColumnBounds BoundsOf(ColumnOfSplit column) const override {
    return filters_.empty() && IsAsStored(column.column) ? inner().BoundsOf(column) : ColumnBounds();
  }

  const ExpressionScope& scope() const override { return scope_; }
  uint64_t filtered_rows() const override {
    return std::accumulate(filtered_.begin(), filtered_.end(), RowsLeftBehind());
  }

  int AddField(const Message& option, const std::string& expression) override {
    Assign({.option = option, .column = fmt::format("\x01{}", fields_.size()), .expression = expression});
    return static_cast<int>(fields_.size()) - 1;
  }

  std::string ExpressionOf(int field) const override { return IsAsStored(field) ? "" : FormulaOf(field)->text(); }

  std::vector<int> FilteredColumns() const override {
    std::vector<int> columns;
    for (const Expression& filter : filters_) Include(filter.columns(), columns);
    return columns;
  }

  RowCondition FilterCondition() const override {
    std::vector<RowCondition> parts;
    parts.reserve(filters_.size());
    for (const Expression& filter : filters_)
      parts.push_back(may_change_zone_ && DependsOnZone(filter) ? RowCondition::Unknown() : filter.AsCondition());
    return RowCondition::AllOf(std::move(parts));
  }

  std::unique_ptr<BatchReader> ReadExcluded(size_t split, const std::vector<int>& columns) override {
    std::vector<int> read = ColumnsBehind(columns);
    Include(FilteredColumns(), read);
    return EditBatches(ReadInner({.split = split, .columns = read}), [this, read, columns](SourceBatch& batch) {
      RowList excluded;
      std::ranges::set_difference(std::views::iota(0U, static_cast<uint32_t>(batch.rows)), PassingRows(read, batch),
                                  std::back_inserter(excluded));
      batch = batch.Pick(excluded);
      Project(read, columns, batch);
    });
  }

  bool IsMasked(int field) const override {
    const Expression* formula = FormulaOf(field);
    return std::ranges::count(scope_.masked, field) > 0 || (formula != nullptr && formula->reads_masked());
  }

  void Prefetch(const ReadRequest& request) override {
    if (takes_shortcuts_ && IsRuledOut(request.split)) return;
    ReadRequest wider{.split = request.split, .columns = ColumnsBehind(request.columns)};
    if (!request.positions) Include(FilteredColumns(), wider.columns);
    inner().Prefetch(wider);
  }

  std::unique_ptr<BatchReader> Read(const ReadRequest& request) override {
    if (WaitsForNetwork()) {
      Prefetch(request);
      for (const size_t split : read_ahead_.After(request, split_count()))
        Prefetch({.split = split, .columns = request.columns});
    }
    // Positions come from an earlier read, so their rows have passed the filters.
    const bool filters = !filters_.empty() && !request.positions;
    if (!filters && !assigns_) return ReadInner(request);
    if (filters && takes_shortcuts_ && PassOver(request.split)) return ReadOneBatch({});

    ReadRequest wider = request;
    wider.columns = ColumnsBehind(request.columns);
    const size_t outlasting = wider.columns.size();
    if (!filters) {
      return EditBatches(ReadInner(wider), [this, read = wider.columns, wanted = request.columns](SourceBatch& batch) {
        Project(read, wanted, batch);
      });
    }
    Include(FilteredColumns(), wider.columns);
    const auto excluded = std::make_shared<uint64_t>(0);
    return EditBatches(
        ReadInner(wider),
        [this, read = wider.columns, wanted = request.columns, outlasting, excluded](SourceBatch& batch) {
          *excluded += Filter(read, outlasting, batch);
          if (assigns_) Project(read, wanted, batch);
        },
        [this, split = request.split, excluded] { filtered_[split] = *excluded; });
  }

 private:
  /// Advice about one table's file must not make the user change how the other is read.
  std::unique_ptr<BatchReader> ReadInner(const ReadRequest& request) const {
    try {
      return inner().Read(request);
    } catch (const Error& error) {
      throw Error(side_ ? ForSide(error.message(), *side_) : error.message());
    }
  }

  /// Lets `replace(price, "$", "")` be read as the number that the file would have held without the sign.
  void InferNotations(const RowTransform& transform) {
    std::vector<int> columns = AllColumns(*this);
    std::erase_if(columns, [&](int column) {
      const Expression* formula = FormulaOf(column);
      return formula == nullptr || !formula->field().is_untyped() || formula->field().notation;
    });
    try {
      if (!columns.empty()) transform.infer_notations(*this, columns, fields_);
    } catch (const Error&) {  // NOLINT(bugprone-empty-catch): the run will come to the same row, and report it.
    }
  }

  /// Returns whether a filter's condition is different in the zones that are furthest from UTC.
  bool DependsOnZone(const Expression& filter) const {
    return std::ranges::any_of(std::array{"-12:00", "+14:00"}, [&](const char* zone) {
      ExpressionScope elsewhere = scope_;
      elsewhere.zone = TimeZone::Named(zone);
      return Expression(Expression::Use::kFilter, {}, filter.text(), elsewhere).AsCondition() != filter.AsCondition();
    });
  }

  static void Include(const std::vector<int>& columns, std::vector<int>& into) {
    for (const int column : columns) {
      if (std::ranges::count(into, column) == 0) into.push_back(column);
    }
  }

  std::vector<int> ColumnsBehind(const std::vector<int>& columns) const {
    std::vector<int> behind;
    for (const int column : columns) {
      const Expression* formula = FormulaOf(column);
      Include(formula != nullptr ? formula->columns() : std::vector{column}, behind);
    }
    return behind;
  }

  void Assign(const RowTransform::Assignment& assignment) {
    const std::string column = scope_.own_name ? scope_.own_name(assignment.column) : assignment.column;
    const auto place = static_cast<size_t>(FindColumn(fields_, column).value_or(static_cast<int>(fields_.size())));
    if (place == fields_.size()) {
      fields_.push_back({.name = assignment.column, .type = {}});
      formulas_.emplace_back();
    }
    if (formulas_[place]) {
      Fail("{}: column \"{}\" is set twice; put both steps in one expression", assignment.option, fields_[place].name);
    }
    const Field& made =
        formulas_[place].emplace(Expression::Use::kValue, assignment.option, assignment.expression, scope_).field();
    std::string name = std::move(fields_[place].name);
    fields_[place] = made;
    fields_[place].name = std::move(name);
    assigns_ = true;
  }

  const Expression* FormulaOf(int field) const {
    if (field == kRawRecord) return nullptr;
    const std::optional<Expression>& formula = formulas_[static_cast<size_t>(field)];
    return formula ? &*formula : nullptr;
  }

  bool IsAsStored(int field) const { return FormulaOf(field) == nullptr; }

  /// Returns whether the bounds show that no row of a split can pass the filters.
  bool IsRuledOut(size_t split) const {
    const BoundsOfColumn bounds = [&](int column) { return inner().BoundsOf({.split = split, .column = column}); };
    return inner().UnfilteredRowsIn(split) &&
           !std::ranges::all_of(filters_, [&](const Expression& filter) { return filter.MayHold(bounds); });
  }

  /// If a split is ruled out, counts its rows as filtered and returns true.
  bool PassOver(size_t split) {
    if (!IsRuledOut(split)) return false;
    uint64_t rows = inner().RowsIn(split).value_or(0);
    // Some rows of the split are deleted. Counting the others reads no column.
    if (!inner().RowsIn(split)) {
      const std::unique_ptr<BatchReader> reader = ReadInner({.split = split, .columns = {}});
      while (const std::optional<SourceBatch> batch = reader->Next()) rows += batch->rows;
    }
    filtered_[split] = rows;
    return true;
  }

  ExpressionInput InputOf(const std::vector<int>& read, const Batch& batch) const {
    ExpressionInput input{.rows = batch.rows, .columns = std::vector<const Column*>(scope_.fields.size())};
    for (size_t i = 0; i < batch.columns.size(); ++i) {
      if (read[i] != kRawRecord) input.columns[static_cast<size_t>(read[i])] = &batch.columns[i];
    }
    return input;
  }

  RowList PassingRows(const std::vector<int>& read, const Batch& batch) const {
    const ExpressionInput input = InputOf(read, batch);
    RowList kept(batch.rows);
    std::iota(kept.begin(), kept.end(), 0U);
    for (const Expression& filter : filters_) filter.Narrow(input, kept);
    return kept;
  }

  /// Keeps the rows that pass the filters, and only the first `outlasting` columns. Returns how many rows it removed.
  size_t Filter(const std::vector<int>& read, size_t outlasting, SourceBatch& batch) const {
    const RowList kept = PassingRows(read, batch);
    const size_t removed = batch.rows - kept.size();
    batch.columns.resize(outlasting);
    if (removed > 0) batch = batch.Pick(kept);
    return removed;
  }

  void Project(const std::vector<int>& read, const std::vector<int>& wanted, SourceBatch& batch) const {
    const ExpressionInput input = InputOf(read, batch);
    std::vector<Column> columns;
    columns.reserve(wanted.size());
    for (const int column : wanted) {
      Ensure(column != kRawRecord, "a source with assignments has no raw records");
      const Expression* formula = FormulaOf(column);
      columns.push_back(formula != nullptr ? formula->Compute(input) : *input.columns[static_cast<size_t>(column)]);
    }
    batch.columns = std::move(columns);
  }

  ExpressionScope scope_;
  std::vector<Expression> filters_;
  std::vector<Field> fields_;
  /// Holds the expression that computes each of `fields_`, or nothing for a field that is read as it is.
  std::vector<std::optional<Expression>> formulas_;
  bool assigns_ = false;
  bool takes_shortcuts_;
  bool may_change_zone_;
  std::optional<Side> side_;
  ReadAhead read_ahead_;
  /// Filtered rows are counted by split, so that reading a split twice does not count it twice.
  std::vector<std::atomic<uint64_t>> filtered_;
};

}  // namespace

std::unique_ptr<TransformedSource> ApplyTransform(std::shared_ptr<Source> source, RowTransform transform) {
  return std::make_unique<ExpressionSource>(std::move(source), std::move(transform));
}

}  // namespace tieout
