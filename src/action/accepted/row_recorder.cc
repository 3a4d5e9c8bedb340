#include "action/accepted/row_recorder.h"

#include "base/sha256.h"
#include "base/unicode.h"
#include "result/change_sets.h"
#include "values/notation.h"

namespace tieout {
namespace {

/// A row's key is printed as the left side has it, unless the row is only on the right.
Side SideOfKey(const AcceptedLine& line) { return line.status == Status::kAdded ? kRight : kLeft; }

void AppendFramed(std::string_view text, std::string& to) {
  to.append(std::to_string(text.size())).append(":").append(text);
}

constexpr size_t kDigestDigits = 32;

}  // namespace

RowRecorder::RowRecorder(const Pairing& pairing, uint64_t seed) : pairing_(&pairing), seed_(seed) {
  for (size_t slot = 0; slot < pairing.compared_end; ++slot)
    slots_[names_.emplace_back(MakeValidUtf8(pairing.name(slot)))] = slot;
}

std::optional<size_t> RowRecorder::FindColumn(const std::string& name) const {
  const auto found = slots_.find(name);
  return found == slots_.end() ? std::nullopt : std::optional(found->second);
}

AcceptedLine::Cell RowRecorder::CellOf(Side side, size_t slot, const Batch& rows, size_t row) const {
  std::optional<std::string> text = pairing_->slots[side][slot].reader.Print(rows.columns[slot], row);
  if (text && !IsAscii(*text)) text = MakeValidUtf8(*text);
  return {.name = names_[slot], .text = std::move(text)};
}

AcceptedLine RowRecorder::Unpaired(Side side, const Batch& rows, size_t row) const {
  AcceptedLine line{.status = OnlyOn(side)};
  for (size_t slot = 0; slot < pairing_->compared_end; ++slot) {
    if (slot == 0 && pairing_->matching == Matching::kByPosition) {
      line.row = Load<uint64_t>(rows.columns[0].Cell(row).data());
    } else {
      (slot < pairing_->keys ? line.key : line.sides[side]).push_back(CellOf(side, slot, rows, row));
    }
  }
  return line;
}

AcceptedLine RowRecorder::Changed(const Both<Batch>& rows, size_t row, std::string_view mask) const {
  AcceptedLine line;
  if (pairing_->matching == Matching::kByPosition) line.row = Load<uint64_t>(rows[kLeft].columns[0].Cell(row).data());
  for (size_t slot = 0; !line.row && slot < pairing_->keys; ++slot)
    line.key.push_back(CellOf(kLeft, slot, rows[kLeft], row));
  for (size_t slot = pairing_->keys; slot < pairing_->compared_end; ++slot) {
    if (!ChangeMasks::Has(mask, slot)) continue;
    for (const Side side : kSides) line.sides[side].push_back(CellOf(side, slot, rows[side], row));
  }
  return line;
}

void RowRecorder::AppendMeaning(Side side, const AcceptedLine::Cell& cell, std::string& to) const {
  to += cell.is_digest ? 'd' : (cell.text ? 'v' : 'n');
  if (!cell.text) return;
  const std::optional<size_t> slot = cell.is_digest ? std::nullopt : FindColumn(cell.name);
  if (!slot) return AppendFramed(*cell.text, to);
  const CellReader& reader = pairing_->slots[side][*slot].reader;
  const Type& type = reader.value_type();
  std::optional<Value> value;
  if (type.id == TypeId::kBoolean || type.is_numeric() || IsDateOrTimestamp(type)) {
    value = reader.notation ? ParseAs(type, *reader.notation, *cell.text, reader.zone)
                            : ParseAs(type, *cell.text, reader.zone);
  }
  if (!value || !value->has_number()) return AppendFramed(*cell.text, to);
  AppendFramed(value->number().Normalized().ToString(), to += '=');
}

AcceptedLine RowRecorder::Digested(const AcceptedLine& line, const Digesting& digesting) const {
  // A digest covers the row's identity too, so that the file does not show which rows share a value.
  const Side key_side = SideOfKey(line);
  std::string identity;
  AppendFramed(digesting.salt, identity);
  AppendFramed(std::to_string(line.row.value_or(0)), identity);
  AcceptedLine::Cells identifying = pairing_->keyless() ? line.sides[key_side] : line.key;
  std::ranges::sort(identifying, {}, &AcceptedLine::Cell::name);
  for (const AcceptedLine::Cell& cell : identifying) AppendMeaning(key_side, cell, identity);

  AcceptedLine digested = line;
  const auto digest = [&](Side side, AcceptedLine::Cells& cells) {
    for (AcceptedLine::Cell& cell : cells) {
      if (!digesting.columns[slots_.at(cell.name)]) continue;
      std::string bytes = identity;
      AppendFramed(cell.name, bytes);
      AppendMeaning(side, cell, bytes);
      cell = {.name = std::move(cell.name), .text = Sha256(bytes).substr(0, kDigestDigits), .is_digest = true};
      digested.salt = digesting.salt;
    }
  };
  digest(key_side, digested.key);
  for (const Side side : kSides) digest(side, digested.sides[side]);
  return digested;
}

Hash128 RowRecorder::Signature(const AcceptedLine& line) const {
  const auto hash = [&](std::string_view bytes) {
    return Hash128{HashBytes(bytes, seed_)} << 64 | HashBytes(bytes, ~seed_);
  };
  std::string bytes = fmt::format("{}{}", NameOf(line.status), line.row.value_or(0));
  // The hashes of the cells are summed, because their order in a line does not matter.
  Hash128 sum = hash(bytes);
  const auto add = [&](char part, Side side, const AcceptedLine::Cells& cells) {
    for (const AcceptedLine::Cell& cell : cells) {
      AppendFramed(cell.name, bytes = part);
      AppendMeaning(side, cell, bytes);
      sum += hash(bytes);
    }
  };
  add('k', SideOfKey(line), line.key);
  add('l', kLeft, line.sides[kLeft]);
  add('r', kRight, line.sides[kRight]);
  return sum;
}

}  // namespace tieout
