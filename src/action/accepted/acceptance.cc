#include "action/accepted/acceptance.h"

#include <algorithm>

#include "base/text.h"
#include "values/calendar.h"
#include "values/sort_key.h"

namespace tieout {

Acceptance::Acceptance(const DiffSpec& spec, const Pairing& pairing, int64_t now, Context& context)
    : pairing_(&pairing), sink_(spec.accepted_sink), recorder_(pairing, context.seed()), lines_(context) {
  const std::string today = PrintDate(FloorDivide(now, kSecondsPerDay * 1'000'000));
  if (!spec.accepted_files.empty()) accepted_.emplace(spec.accepted_files, recorder_, today, context);
  if (sink_ && spec.replaced_accepted_file)
    replaced_.emplace(std::vector{spec.replaced_accepted_file}, recorder_, today, context);
  // Under the old salt, the lines that still hold stay as they are.
  if (replaced_) masking_.salt = replaced_->salt();
  if (accepted_ && masking_.salt.empty()) masking_.salt = accepted_->salt();
  if (masking_.salt.empty()) masking_.salt = RandomToken();
  for (size_t slot = 0; slot < pairing.compared_end; ++slot) masking_.columns.push_back(pairing.masked(slot));
  if (std::ranges::count(masking_.columns, true) == 0) masking_ = {};
}

std::string Acceptance::SortKey(const AcceptedLine& written, const Batch& rows, size_t row) const {
  const Side side = written.status == Status::kAdded ? kRight : kLeft;
  const AcceptedLine::Cells& cells = pairing_->keyless() ? written.sides[side] : written.key;
  std::string key;
  for (size_t slot = 0; slot < pairing_->identity_end(); ++slot) {
    // The order of masked values would tell something about them.
    AppendSortKey(pairing_->masked(slot) ? Value::Holding(Value::Kind::kText, cells[slot].text.value_or(""))
                                         : pairing_->slots[side][slot].reader.Read(rows.columns[slot], row),
                  key);
  }
  return key + static_cast<char>(written.status);
}

bool Acceptance::Screen(size_t worker, const AcceptedLine& line, const Batch& rows, size_t row, bool is_flagged) {
  const AcceptedList::Entry* const entry = accepted_ ? accepted_->Claim(line, is_flagged) : nullptr;
  if (is_flagged && entry != nullptr) counts_[static_cast<size_t>(line.status)].fetch_add(1, std::memory_order_relaxed);
  const AcceptedList::Entry* const old = replaced_ ? replaced_->Claim(line, is_flagged) : nullptr;
  // A line that still holds is kept even if this run does not flag its status.
  if (sink_ && (is_flagged || entry != nullptr || old != nullptr)) {
    AcceptedLine written = masking_.salt.empty() ? line : recorder_.Digested(line, masking_);
    if (old != nullptr) written.annotation = replaced_->AnnotationOf(*old);
    if (entry != nullptr && written.annotation == Annotation()) written.annotation = accepted_->AnnotationOf(*entry);
    lines_.Add(worker, SortKey(written, rows, row), written.ToJson());
  }
  return is_flagged && entry == nullptr;
}

RowList Acceptance::ScreenChanged(size_t worker, const Both<Batch>& rows, const ChangeMasks& masks,
                                  const RowList& changed, bool is_flagged) {
  RowList flagged;
  for (const uint32_t row : changed) {
    if (Screen(worker, recorder_.Changed(rows, row, masks.Of(row)), rows[kLeft], row, is_flagged))
      flagged.push_back(row);
  }
  return flagged;
}

RowList Acceptance::ScreenUnpaired(size_t worker, Side side, const Batch& rows, bool is_flagged) {
  RowList flagged;
  for (uint32_t row = 0; row < rows.rows; ++row) {
    if (Screen(worker, recorder_.Unpaired(side, rows, row), rows, row, is_flagged)) flagged.push_back(row);
  }
  return flagged;
}

void Acceptance::Report(size_t samples, DiffResult& result) const {
  if (!accepted_) return;
  Acceptances& summary = result.accepted.emplace(accepted_->Summarize(samples, result.notes));
  for (size_t status = 0; status < counts_.size(); ++status)
    result.rows.accepted += summary.rows[status] = counts_[status];
}

void Acceptance::Write() {
  constexpr size_t kWriteBytes = 1 << 20;
  if (!sink_) return;
  std::string text;
  lines_.Drain([&](std::string_view /*key*/, std::string_view line) {
    text.append(line) += '\n';
    if (text.size() >= kWriteBytes) sink_(std::exchange(text, {}));
  });
  sink_(text);
}

}  // namespace tieout
