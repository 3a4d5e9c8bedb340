#include "action/repair/repair.h"

#include <algorithm>

#include "base/error.h"

namespace tieout {

Repair::Repair(const DiffSpec& spec, const Inputs& inputs)
    : sink_(spec.script_sink),
      inputs_(&inputs),
      target_(FailingAs<OptionError>([&] { return RepairTarget::Of(spec, inputs.transformed_sources()); })),
      has_set_columns_(!spec.sides[Other(target_.side)].set.empty()) {}

void Repair::Begin(const Pairing& pairing, Context& context) {
  pairing_ = &pairing;
  context_ = &context;
  clauses_ = std::make_unique<RowClauses>(target_, pairing, *inputs_);
  script_ = std::make_unique<RepairScript>(target_, InsertStatements(target_, *clauses_, pairing.keys), context);
  unpaired_ = std::make_unique<UnpairedRows>(target_, pairing, *clauses_, *script_, context);
}

void Repair::OnChanged(size_t worker, const Both<Batch>& rows, const ChangeMasks& masks, const RowList& changed) {
  const Batch& old_rows = rows[target_.side];
  std::string key;
  std::string sql;
  for (const uint32_t row : changed) {
    const RowClauses::Attempt match = clauses_->Match(old_rows, row);
    if (!match.failure.empty()) FailAsUnwritable(match.failure);
    key.clear();
    clauses_->AppendSortKey(target_.side, old_rows, row, pairing_->keys, key);
    sql.assign("UPDATE ").append(target_.table).append(" SET ");
    sql.append(clauses_->Assignments(rows[Other(target_.side)], row, masks.Of(row)));
    script_->Add(worker, RepairScript::Part::kUpdates, key, sql.append(" WHERE ").append(match.sql).append(";\n"));
  }
  updated_ += changed.size();
}

void Repair::OnUnpaired(size_t worker, Side side, const Batch& rows) {
  if (pairing_->keyless()) return unpaired_->AddCopies(worker, side, rows);
  unpaired_->AddLoneRows(worker, side, rows, MayHidePartners(Other(side)));
}

bool Repair::MayHidePartners(Side side) const {
  const std::vector<int> keys = pairing_->Fields(side, pairing_->keys);
  // A filter sees the columns before they are set, so it may then judge even a key differently on the two sides.
  const auto may_differ = [&](int column) { return has_set_columns_ || std::ranges::count(keys, column) == 0; };
  return !keys.empty() && std::ranges::any_of(inputs_->transformed[side]->FilteredColumns(), may_differ);
}

void Repair::Complete(const DiffResult& diff) {
  diff_ = &diff;
  unpaired_->CountCopies(*inputs_->compared[target_.side]);
  for (const Side side : kSides) {
    if (MayHidePartners(side)) unpaired_->FindHiddenPartners(side, *inputs_->transformed[side]);
  }
  counts_.updated = updated_;
  context_->progress().Begin("write the repair", 0);
  unpaired_->Finish(counts_);
}

void Repair::End() {
  const auto is_identity = [&](size_t slot) { return clauses_->columns()[slot].declaration().is_identity; };
  script_->Write(*diff_, counts_, counts_.inserted > 0 && std::ranges::any_of(clauses_->new_slots(), is_identity),
                 sink_);
}

}  // namespace tieout
