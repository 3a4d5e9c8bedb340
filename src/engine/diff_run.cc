#include "engine/diff_run.h"

#include <algorithm>
#include <chrono>
#include <utility>

#include "action/accepted/acceptance.h"
#include "action/repair/repair.h"
#include "advice/advice.h"
#include "advice/key_finder.h"
#include "advice/reading_notes.h"
#include "advice/rename_hints.h"
#include "advice/spelling_hints.h"
#include "base/error.h"
#include "base/text.h"
#include "checksum/checksum_sieve.h"
#include "engine/column_listing.h"
#include "engine/diff.h"
#include "engine/recheck.h"
#include "match/matcher.h"
#include "sieve/sieve.h"
#include "source/empty_as_null.h"
#include "source/numbered_source.h"

namespace tieout {
namespace {

constexpr size_t kPreviewRows = 5;
/// The report of a suite lists this many accepted rows of each check.
constexpr size_t kSignedOffRows = 1000;

/// Returns how many rows of each status the viewer can be given within the memory limit.
size_t AffordableViewerSamples(uint64_t memory_limit, size_t columns) {
  // A cell is held as a value, as JSON and as part of the page, on both sides.
  constexpr uint64_t kBytesPerCell = 1280;
  constexpr uint64_t kLeastCells = 100'000;
  return std::max(memory_limit / kBytesPerCell, kLeastCells) / std::max<size_t>(columns, 1);
}

/// Checks the row count against the source's own, because a lost row would otherwise hide a difference.
void CheckNoRowIsLost(const Source& source, const SideResult& side) {
  uint64_t rows = 0;
  for (size_t split = 0; split < source.split_count(); ++split) {
    const std::optional<uint32_t> known = source.RowsIn(split);
    if (!known) return;
    rows += *known;
  }
  Ensure(rows == side.rows, "every row of a table is counted once");
}

CheckedSpec CheckOptions(const DiffSpec& spec) {
  CheckedSpec checked = CheckedSpec::Of(spec);
  if (spec.script_sink) RepairTarget::CheckOptions(spec);
  return checked;
}

}  // namespace

DiffRun::DiffRun(const DiffSpec& spec, Context& context)
    : context_(&context),
      checked_(FailingAs<OptionError>([&] { return CheckOptions(spec); })),
      spec_(OpenTables(spec, context)),
      inputs_(Inputs::Of(spec_, checked_, context)),
      mapping_(inputs_.AsOptionError(
          [&] { return ColumnMapping(inputs_.transformed_sources(), spec_.renames, spec_.match_names); })),
      roles_(inputs_.AsOptionError([&] { return ColumnRoles(mapping_, spec_, checked_, inputs_.masked); })),
      computed_(inputs_.AsOptionError([&] { return ComputedColumns::AddTo(inputs_, roles_, spec_); })) {}

DiffRun::~DiffRun() = default;

void DiffRun::Start(std::vector<RowObserver*> observers) {
  observers_ = std::move(observers);
  if (spec_.script_sink) observers_.push_back((repair_ = std::make_unique<Repair>(spec_, inputs_)).get());
  const std::optional<Side> repaired = repair_ ? std::optional(repair_->fixed_side()) : std::nullopt;
  const std::vector<size_t> key = ChooseKey();
  const auto make_plan = [&] {
    plan_ = inputs_.AsOptionError([&] { return Plan::Make(roles_, computed_, key, spec_, checked_, repaired); });
  };
  make_plan();
  for (size_t pair = 0; pair < plan_.pairing.compared_end; ++pair) {
    RefuseOpenDates(plan_.pairing.pairs[pair], plan_.pairing.name(pair), inputs_.transformed_sources(),
                    {plan_.pairing.slots[kLeft][pair].field, plan_.pairing.slots[kRight][pair].field});
  }
  if (Acceptance::IsAskedFor(spec_))
    acceptance_ = std::make_unique<Acceptance>(spec_, plan_.pairing, inputs_.now, *context_);
  if (!readable_) PlanFetch(key);
  // What a run writes out must keep its types whatever the values, and rows that are read later must match the first.
  const bool may_retype = observers_.empty() && !acceptance_ && !spec_.verify && !spec_.checksums &&
                          checked_.rechecks == 0 && std::ranges::any_of(inputs_.transformed, &Source::NeedsFetch);
  for (FetchRequest& fetch : fetches_) fetch.retypable = may_retype ? fetch.columns : std::vector<int>();
  FetchRows();
  if (may_retype) make_plan();
  AdaptSources();
  if (checked_.rechecks > 0) Recheck();
  const size_t viewer_samples =
      std::min(spec_.viewer_samples, AffordableViewerSamples(context_->memory_limit(), plan_.pairing.pairs.size()));
  collector_.emplace(
      plan_.pairing,
      CollectOptions{.flagged_statuses = checked_.flagged_statuses,
                     .samples = std::max(spec_.samples, viewer_samples),
                     .limits_samples = spec_.samples > DiffOptions().samples && spec_.samples >= viewer_samples,
                     .keeps_examples = spec_.viewer_samples > 0,
                     .by = plan_.by,
                     .by_side = computed_.by_side,
                     .profile = spec_.profile,
                     .observers = observers_,
                     .screen = acceptance_.get()},
      *context_);
}

size_t DiffRun::HeadRows() const {
  const auto& one_sided = plan_.schema.one_sided;
  const bool may_be_renamed = !one_sided[kLeft].empty() && !one_sided[kRight].empty();
  return std::max({kPreviewRows, may_be_renamed ? kRenameHintRows : 0, plan_.pairing.keyless() ? kKeyGuessRows : 0});
}

void DiffRun::CompareRows() {
  RowStore store(pairing(), *context_, tables().EstimateRows());
  Sieve(tables(), spec_.verify || collector_->needs_every_row() || identical_pairs_.has_value(), store, *collector_,
        *context_);
  MatchRows(pairing(), store, *collector_, *context_);
  collector_->AddIdentical(0, identical_pairs_.value_or(0));
  if (BreakdownCounter* breakdown = collector_->breakdown()) {
    const Side side = breakdown->side();
    ScanTable("count groups", grouped_ ? *grouped_ : *inputs_.compared[side],
              {pairing().slots[side][breakdown->pair()].field}, *context_,
              [&](size_t worker, const Batch& batch) { breakdown->AddRows(worker, batch.columns[0]); });
  }
  has_compared_ = true;
}

void DiffRun::Count() {
  context_->progress().Begin("summarize", 0);
  std::ranges::move(plan_.notes, std::back_inserter(result_.notes));
  collector_->Finish(result_);
  if (equal_at_first_) {
    const uint64_t before = *equal_at_first_ + identical_pairs_.value_or(0);
    result_.rows.settled = std::max(result_.rows.equal, before) - before;
  }
  if (acceptance_)
    acceptance_->Report(std::max({spec_.samples, spec_.viewer_samples, spec_.is_from_suite ? kSignedOffRows : 0}),
                        result_);
  RefuseRepeatedKeys();
  SetVerdict();
  if (repair_) repair_->Complete(result_);
}

DiffResult DiffRun::FinishCounts() {
  Count();
  for (const Side side : kSides) {
    result_.sides[side].title = result_.sides[side].name = inputs_.compared[side]->name();
    // A source checks here that its table has not changed.
    inputs_.compared[side]->Finish();
  }
  Close();
  return std::move(result_);
}

DiffResult DiffRun::Finish() {
  Count();
  const Both<std::vector<int>> fields = {ComparedFields(kLeft), ComparedFields(kRight)};
  std::ranges::move(Advise(result_, spec_, roles_, inputs_.transformed_sources(), fields),
                    std::back_inserter(result_.notes));
  context_->ParallelFor(kSides.size(), [&](size_t /*worker*/, size_t side) { DescribeSide(kSides[side]); });
  for (const Side side : kSides) {
    for (Note& note : inputs_.compared[side]->Finish()) result_.notes.push_back(ForSide(std::move(note), side));
  }
  if (ChecksumsWouldHelp()) {
    result_.notes.push_back(MakeNote(
        "slow_fetch", Message::Format("most of the time went to fetching equal rows; {} leaves them in the database",
                                      "checksums"_option)));
  }
  std::ranges::move(NoteNotations(plan_.pairing, inputs_.transformed_sources()), std::back_inserter(result_.notes));
  std::ranges::move(HintAtSpellings(result_, inputs_.transformed_sources()), std::back_inserter(result_.notes));
  Close();
  return std::move(result_);
}

void DiffRun::Close() {
  for (const Side side : kSides) {
    if (has_compared_ && !identical_pairs_ && !equal_at_first_)
      CheckNoRowIsLost(*inputs_.compared[side], result_.sides[side]);
  }
  for (RowObserver* observer : observers_) observer->End();
  if (acceptance_) acceptance_->Write();
}

std::vector<size_t> DiffRun::ChooseKey() {
  std::vector<size_t> key;
  const bool has_column_named_auto = std::ranges::count(mapping_.entries(), "auto", &ColumnMapping::Entry::name) > 0;
  if (spec_.key != std::vector<std::string>{"auto"} || has_column_named_auto) {
    for (const std::string& name : spec_.key)
      key.push_back(inputs_.AsOptionError([&] { return roles_.FindKey(name); }));
    return key;
  }
  for (const Side side : kSides) {
    key = EntriesOfKey(roles_, side, inputs_.transformed[side]->PrimaryKey());
    if (key.empty()) continue;
    result_.notes.push_back(
        MakeNote("key_found", Message::Format("{} auto chose {}, the primary key of {}", "key"_option,
                                              KeyFlag(mapping_, key), inputs_.transformed[side]->name())));
    return key;
  }
  PlanFetch(roles_.KeyCandidates());
  FetchBoth(inputs_.transformed_sources(), fetches_, *context_);
  has_searched_key_ = true;
  key = FindKey(roles_, inputs_.transformed_sources(), *context_);
  if (key.empty()) {
    throw NoKeyFound(
        Message::Format("{0} auto: no column, nor any two or three likely ones, tells all rows apart on either side; "
                        "name the key with {0} COLS, or leave {0} out to compare whole rows",
                        "key"_option) +
        inputs_.advice);
  }
  result_.notes.push_back(
      MakeNote("key_found", Message::Format("{} auto chose {}", "key"_option, KeyFlag(mapping_, key))));
  return key;
}

void DiffRun::AdaptSources() {
  ReadEmptyAsNull(inputs_.compared, {ComparedFields(kLeft), ComparedFields(kRight)});
  if (checked_.matching != Matching::kByPosition) return;
  for (std::shared_ptr<Source>& source : inputs_.compared) source = NumberRows(std::move(source), *context_);
}

/// Returns a side's compared fields, including the keys but not the row number.
std::vector<int> DiffRun::ComparedFields(Side side) const {
  std::vector<int> fields = plan_.pairing.Fields(side, plan_.pairing.compared_end);
  if (checked_.matching == Matching::kByPosition) fields.erase(fields.begin());
  return fields;
}

/// Asks only for the columns that the run can use, which matters for sources such as databases.
void DiffRun::PlanFetch(const std::vector<size_t>& also) {
  Both<std::vector<int>> columns;
  for (size_t entry = 0; entry < mapping_.entries().size(); ++entry) {
    const bool is_used = roles_.counts(entry) || roles_.is_passthrough(entry) || std::ranges::count(also, entry) > 0 ||
                         (spec_.by && !computed_.by && entry == mapping_.Find("by"_option, *spec_.by));
    for (const Side side : kSides) {
      const std::optional<int> field = mapping_.entries()[entry].fields[side];
      if (!field) continue;
      if (is_used || !inputs_.transformed[side]->NeedsFetch()) {
        columns[side].push_back(*field);
      } else {
        roles_.MarkUnread(entry);
      }
    }
  }
  for (const Side side : kSides) {
    std::ranges::copy(computed_.FieldsOn(side), std::back_inserter(columns[side]));
    std::ranges::sort(columns[side]);
  }
  for (const Side side : kSides) {
    TransformedSource& source = *inputs_.transformed[side];
    const auto is_key = [&](int field) {
      return spec_.key.size() == also.size() &&
             std::ranges::any_of(also, [&](size_t entry) { return mapping_.entries()[entry].fields[side] == field; });
    };
    // A repair needs the columns that are not compared too, for the rows that it inserts. It also looks among the
    // excluded rows for partners, unless the filter reads only the key.
    const bool may_hide_partners = repair_ && !source.FilteredColumns().empty() &&
                                   (!std::ranges::all_of(source.FilteredColumns(), is_key) ||
                                    !spec_.sides[Other(repair_->fixed_side())].set.empty());
    fetches_[side] = {.columns = repair_ ? AllColumns(source) : columns[side],
                      .needs_every_row = may_hide_partners || checked_.matching == Matching::kByPosition,
                      .counts_rows_left = true};
  }
  readable_ = std::move(columns);
}

std::optional<Message> DiffRun::ObstacleToChecksums() const {
  const auto has_server = [](Source* source) { return source->remote() != nullptr; };
  if (std::ranges::none_of(inputs_.transformed, has_server)) {
    return has_searched_key_ ? Message::Format("{} auto needs every row to find a key; name the key", "key"_option)
                             : Message::Format("neither side is in a database that can hash its rows");
  }
  for (const auto& [is_given, option] :
       {std::pair(spec_.verify, "verify"_option), std::pair(spec_.profile, "profile"_option),
        std::pair(spec_.explain, "explain"_option), std::pair(spec_.by_position, "by-position"_option),
        std::pair(!spec_.sides[kLeft].set.empty(), "set"_option.On(kLeft)),
        std::pair(!spec_.sides[kRight].set.empty(), "set"_option.On(kRight)),
        std::pair(computed_.by.has_value() || (spec_.by && checked_.rechecks > 0), "by"_option),
        std::pair(fetches_[kLeft].needs_every_row, "sql"_option)}) {
    if (is_given) return Message::Format("{} needs the equal rows too", option);
  }
  return std::nullopt;
}

bool DiffRun::ChecksumsWouldHelp() const {
  return was_fetch_slow_ && result_.rows.changed + result_.rows.added + result_.rows.removed < result_.rows.equal / 20;
}

void DiffRun::FetchRows() {
  const std::optional<Message> obstacle = ObstacleToChecksums();
  if (spec_.checksums && obstacle) result_.notes.push_back(ChecksumsPassedOver(*obstacle));
  if (spec_.checksums && !obstacle && SieveInDatabases()) return;
  const auto start = std::chrono::steady_clock::now();
  FetchBoth(inputs_.transformed_sources(), fetches_, *context_);
  was_fetch_slow_ =
      !spec_.checksums && !obstacle &&
      std::chrono::steady_clock::now() - start >= std::chrono::seconds(context_->tuning().slow_fetch_seconds);
}

bool DiffRun::SieveInDatabases() {
  std::optional<SievedRows> sieved = SieveByChecksums({.inputs = &inputs_,
                                                       .pairing = &plan_.pairing,
                                                       .fetches = fetches_,
                                                       .head_rows = HeadRows(),
                                                       .whole_pair = plan_.by,
                                                       .whole_side = computed_.by_side},
                                                      result_.notes, *context_);
  if (!sieved) return false;
  identical_pairs_ = sieved->identical_pairs;
  if (plan_.by) {
    Both<std::shared_ptr<Source>> whole = inputs_.compared;
    if (sieved->whole_column) whole[computed_.by_side] = std::move(sieved->whole_column);
    ReadEmptyAsNull(whole, {ComparedFields(kLeft), ComparedFields(kRight)});
    grouped_ = whole[computed_.by_side];
  }
  for (const Side side : kSides)
    inputs_.compared[side] = SpliceRows(inputs_.compared[side], std::move(sieved->suspects[side]));
  return true;
}

void DiffRun::Recheck() {
  const FreshLook look = [&](const DifferingKeys& keys) {
    DiffSpec again = ReopenTables(spec_, *context_);
    again.now = inputs_.now;
    Inputs fresh = Inputs::Of(again, checked_, *context_);
    ComputedColumns::AddTo(fresh, roles_, again);
    Both<FetchRequest> fetches;
    for (const Side side : kSides) {
      fetches[side] = {.columns = fetches_[side].columns,
                       .condition = keys.ConditionOn(*fresh.transformed[side], side),
                       .is_masked = !inputs_.masked[kLeft].empty() || !inputs_.masked[kRight].empty()};
    }
    FetchBoth(fresh.transformed_sources(), fetches, *context_);
    ReadEmptyAsNull(fresh.compared, {ComparedFields(kLeft), ComparedFields(kRight)});
    return fresh;
  };
  equal_at_first_ = RecheckDifferingKeys(inputs_, plan_.pairing, checked_, look, *context_);
  if (equal_at_first_) return;
  result_.notes.push_back(
      MakeNote("not_rechecked", Message::Format("{} read nothing again, because more keys differ than fit in {}",
                                                "recheck"_option, "memory-limit"_option)));
}

void DiffRun::RefuseRepeatedKeys() const {
  for (const SideResult& side : result_.sides) {
    if (checked_.duplicates != DuplicatePolicy::kError || side.duplicate_keys == 0) continue;
    std::vector<std::string> parts;
    for (const NamedValue& part : side.repeated_key) parts.push_back(part.name + "=" + part.text.value_or("NULL"));
    Fail("{}: the key {} repeats ({} in {} do), which {} error refuses; add a column to {}, or pass {} match or ignore",
         inputs_.transformed[&side == result_.sides.data() ? kLeft : kRight]->name(), Join(parts),
         Counted(side.duplicate_keys, "key"), Counted(side.duplicate_key_rows, "row"), "duplicates"_option,
         "key"_option, "duplicates"_option);
  }
}

void DiffRun::SetVerdict() {
  const Pairing& pairing = plan_.pairing;
  result_.matching = pairing.matching;
  for (size_t key = 0; pairing.matching == Matching::kByKey && key < pairing.keys; ++key)
    result_.key.push_back(pairing.name(key));
  ListColumnRoles(roles_, inputs_, spec_, result_);
  result_.spelling = spec_.is_from_suite ? OptionSpelling::kSuiteKeys : OptionSpelling::kFlags;
  result_.skipped_rules = spec_.skipped_rules;
  std::ranges::move(plan_.skipped_rules, std::back_inserter(result_.skipped_rules));
  result_.flagged_statuses = checked_.flagged_statuses;
  result_.schema = plan_.schema;
  if (result_.rows.added + result_.rows.removed == 0) {
    result_.schema.matching_columns =
        result_.key.size() + static_cast<uint64_t>(std::ranges::count(result_.columns, 0, &ColumnResult::changed));
  }
  result_.allowed = checked_.AllowedRows(std::max(result_.sides[kLeft].rows, result_.sides[kRight].rows));
  result_.equal = result_.rows.flagged <= result_.allowed && !result_.schema.differs();
}

bool DiffRun::IsPreviewed(size_t entry) const {
  return roles_.counts(entry) || roles_.is_passthrough(entry) ||
         std::ranges::count(result_.key, mapping_.entries()[entry].name) > 0;
}

void DiffRun::DescribeSide(Side side) {
  TransformedSource& source = *inputs_.transformed[side];
  SideResult& described = result_.sides[side];
  described.title = described.name = source.name();
  described.version = source.Version();
  std::vector<Slot> slots(source.fields().size() - computed_.FieldsOn(side).size());
  for (size_t entry = 0; entry < mapping_.entries().size(); ++entry) {
    const std::optional<int> field = mapping_.entries()[entry].fields[side];
    if (!field) continue;
    slots[static_cast<size_t>(*field)] = {.name = mapping_.FieldOf(entry, side).name,
                                          .field = *field,
                                          .reader = roles_.ReaderAlone(entry, side),
                                          .masked = roles_.IsMasked(entry) || roles_.MayBeMaskedUnderAnotherName(entry),
                                          .is_shown = IsPreviewed(entry)};
  }
  for (const Slot& slot : slots)
    described.columns.push_back({.name = slot.name, .type = slot.reader.value_type().Name()});
  std::vector<int> readable = readable_ ? (*readable_)[side] : AllColumns(source);
  std::erase_if(readable, [&](int field) { return std::cmp_greater_equal(field, slots.size()); });
  std::erase_if(slots, [&](const Slot& slot) { return !std::ranges::binary_search(readable, slot.field); });
  for (const SourceBatch& batch : ReadHead(source, readable, std::min<uint64_t>(kPreviewRows, described.rows))) {
    for (size_t row = 0; row < batch.rows; ++row)
      described.preview.push_back(PrintRow(slots, batch, row, 0, slots.size()));
  }
  described.filtered = source.filtered_rows();
}

}  // namespace tieout
