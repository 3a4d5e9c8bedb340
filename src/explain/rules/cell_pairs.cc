#include "explain/rules/cell_pairs.h"

#include <utility>

#include "base/quoting.h"
#include "connectors/open.h"
#include "source/empty_as_null.h"

namespace tieout {
namespace {

/// Presents some cells as a table, so that an expression treats them exactly as it treats their whole column.
class OneColumnSource final : public Source {
 public:
  OneColumnSource(Field field, Column cells) : fields_{std::move(field)}, cells_(std::move(cells)) {}

  const std::string& name() const override { return fields_[0].name; }
  const std::vector<Field>& fields() const override { return fields_; }
  size_t split_count() const override { return 1; }
  uint64_t EstimateRows() const override { return cells_.rows; }
  std::vector<Note> Finish() override { return {}; }
  std::unique_ptr<BatchReader> Read(const ReadRequest& request) override {
    const SourceBatch batch{{cells_.rows, std::vector(request.columns.size(), cells_)}, AllRowsBut({}, cells_.rows)};
    return ReadOneBatch(request.positions ? batch.Pick(*request.positions) : batch);
  }

 private:
  std::vector<Field> fields_;
  Column cells_;
};

RowList ChangedRows(const ColumnPair& rules, const Both<Field>& fields, Both<Column> cells) {
  for (const Side side : kSides) {
    if (MustReadEmptyAsNull(fields[side], fields[Other(side)])) NullifyEmptyCells(cells[side]);
  }
  const Pairing pairing{.pairs = {rules}, .compared_end = 1, .slots = {}};
  const size_t rows = cells[kLeft].rows;
  return Comparison::Of(pairing, {Batch{rows, {cells[kLeft]}}, Batch{rows, {cells[kRight]}}}).columns[0].changed;
}

std::optional<Type> ForcedTypeOf(const Round& round, const std::string& column) {
  const ColumnRoles& roles = round.run().roles();
  return roles.forced_type(roles.mapping().Find("explain"_option, column));
}

}  // namespace

CellPairs::CellPairs(const Round& round, Both<Field> fields, const Both<Column>& cells,
                     const std::optional<Type>& forced_type)
    : round_(&round),
      fields_(std::move(fields)),
      forced_type_(forced_type ? forced_type : ForcedTypeOf(round, fields_[kLeft].name)),
      rules_(fields_, ZonesOf(round.spec().sides), forced_type_),
      tallies_(static_cast<size_t>(Cause::kType) + 1) {
  for (size_t pair = 0; pair < round.pairing().compared_end; ++pair) {
    if (round.pairing().name(pair) == fields_[kLeft].name)
      rules_.relaxations() = round.pairing().pairs[pair].relaxations();
  }
  const RowList changed = ChangedRows(rules_, fields_, cells);
  cells_ = {cells[kLeft].Take(changed), cells[kRight].Take(changed)};
  for (size_t row = 0; row < changed.size(); ++row) {
    const Both<Value>& pair =
        values_.emplace_back(Both<Value>{rules_.reader(kLeft).Read(cells_[kLeft], row).Owned(),
                                         rules_.reader(kRight).Read(cells_[kRight], row).Owned()});
    const ChangedLeaf leaf = FindChangedLeaf(rules_, pair[kLeft], pair[kRight]);
    if (const std::optional<Diagnosis> diagnosis = Diagnose(rules_, leaf.left, leaf.right))
      tallies_[static_cast<size_t>(diagnosis->cause)].Add(*diagnosis);
  }
}

void CellPairs::KeepEqualCells(const Both<Column>& cells) {
  const RowList equal = AllRowsBut(ChangedRows(rules_, fields_, cells), cells[kLeft].rows);
  equal_cells_ = {cells[kLeft].Take(equal), cells[kRight].Take(equal)};
}

size_t CellPairs::CountOf(Cause cause) const {
  size_t count = 0;
  for (const auto& [amount, cells] : TallyOf(cause).cells) count += cells;
  return count;
}

RowList CellPairs::EqualUnder(const Remedy& remedy, Both<Column> cells) const try {
  const size_t rows = cells[kLeft].rows;
  if (rows == 0) return {};
  Both<Field> fields = fields_;
  Both<TimeZone> zones = ZonesOf(round_->spec().sides);
  for (const Side side : kSides) {
    if (!remedy.zones[side].empty()) zones[side] = TimeZone::Named(remedy.zones[side]);
    if (remedy.expressions[side].empty()) continue;
    const std::string& name = fields_[side].name;
    RowTransform transform;
    transform.zone = zones[side];
    transform.assignments = {{"set"_option.On(side), name, WithOperand(remedy.expressions[side], QuotedColumn(name))}};
    transform.infer_notations = [&](Source& computed, const std::vector<int>& columns, std::vector<Field>& inferred) {
      InferNotations(computed, columns, round_->spec().sides[side].read, round_->context(), inferred);
    };
    const auto computed = ApplyTransform(std::make_shared<OneColumnSource>(fields_[side], cells[side]), transform);
    fields[side] = computed->fields()[0];
    cells[side] = computed->Read({.columns = {0}})->Next()->columns[0];
  }
  ColumnPair rules(fields, zones, remedy.type.empty() ? forced_type_ : Type::ForText(remedy.type));
  Relaxations& relaxations = rules.relaxations() = rules_.relaxations();
  for (const OptionName& option : remedy.relaxations) {
    relaxations.whitespace |= option.name == "ignore-whitespace"_option.name;
    relaxations.letter_case |= option.name == "ignore-case"_option.name;
    relaxations.unicode_form |= option.name == "ignore-unicode-form"_option.name;
  }
  if (const std::optional<Tolerance> tolerance = Tolerance::Parse(remedy.tolerance))
    (tolerance->kind == Tolerance::Kind::kTime ? relaxations.time : relaxations.number) = tolerance;
  return AllRowsBut(ChangedRows(rules, fields, cells), rows);
} catch (const Error&) {
  return {};
}

}  // namespace tieout
