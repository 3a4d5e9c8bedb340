#include "plan/inputs.h"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <filesystem>
#include <mutex>

#include "base/error.h"
#include "base/names.h"
#include "base/text.h"
#include "base/unicode.h"
#include "connectors/open.h"
#include "options/option.h"
#include "plan/shared_rules.h"
#include "source/empty_source.h"
#include "source/relabelled_source.h"
#include "values/calendar.h"

namespace tieout {
namespace {

/// Returns the fields to mask. It runs before the columns are paired, so it includes any field whose name could turn
/// out to mean a masked column.
std::vector<int> MaskedFields(const DiffSpec& spec, const std::vector<Field>& fields) {
  const auto loosely = [](const std::string& name) { return FoldCase(Trim(name)); };
  std::set<std::string> names;
  for (const std::string& name : spec.mask) names.insert(loosely(name));
  for (const ColumnSetting& rename : spec.renames) {
    if (names.contains(loosely(rename.column)) || names.contains(loosely(rename.text)))
      names.insert({loosely(rename.column), loosely(rename.text)});
  }
  std::vector<int> masked;
  for (size_t i = 0; i < fields.size(); ++i) {
    if (names.contains(loosely(fields[i].name)) || FitsAnyPattern(spec.mask, fields[i].name))
      masked.push_back(static_cast<int>(i));
  }
  return masked;
}

int64_t Now() {
  return std::chrono::duration_cast<std::chrono::microseconds>(std::chrono::system_clock::now().time_since_epoch())
      .count();
}

std::unique_ptr<TransformedSource> TransformSide(std::shared_ptr<Source> source, const DiffSpec& spec, Side side,
                                                 const TimeZone& zone, int64_t now, Context& context) {
  const Table& own = spec.sides[side];
  RowTransform transform;
  transform.side = side;
  transform.infer_notations = [&](Source& computed, const std::vector<int>& columns, std::vector<Field>& fields) {
    InferNotations(computed, columns, own.read, context, fields);
  };
  if (spec.match_names || !spec.renames.empty()) {
    DiffSpec pairing;
    pairing.renames = spec.renames;
    pairing.match_names = spec.match_names;
    transform.own_name = [pairing, fields = source->fields()](const std::string& name) {
      return NameAmong(fields, name, pairing).value_or(name);
    };
  }
  transform.zone = zone;
  transform.now = now;
  transform.takes_shortcuts = !spec.verify;
  transform.may_change_zone = spec.explain;
  transform.masked = MaskedFields(spec, source->fields());
  if (!spec.where.empty()) transform.filters.push_back({.option = "where"_option, .expression = spec.where});
  if (!own.where.empty()) transform.filters.push_back({.option = "where"_option.On(side), .expression = own.where});
  for (const ColumnSetting& set : own.set) {
    transform.assignments.push_back({.option = "set"_option.On(side), .column = set.column, .expression = set.text});
  }
  return FailingAs<OptionError>([&] { return ApplyTransform(std::move(source), std::move(transform)); });
}

/// Takes the side off a setting that the message quotes, if both sides were given it. Advice keeps the one side that
/// needs it.
Message AsGiven(const Message& message, const ReadOptions& own, const ReadOptions& other) {
  const auto is_shared = [&](std::string ReadOptions::* setting) {
    return !(own.*setting).empty() && own.*setting == other.*setting;
  };
  return message.WithOptions([&](OptionName option) {
    const bool leads = message.WithFlags().starts_with(option.Flag());
    const bool is_quoted = (option.name == "sheet" && is_shared(&ReadOptions::sheet)) ||
                           (option.name == "format" && leads && is_shared(&ReadOptions::format)) ||
                           (option.name == "encoding" && leads && is_shared(&ReadOptions::encoding));
    return is_quoted ? OptionName{.name = option.name} : option;
  });
}

std::unique_ptr<Source> OpenSide(const Both<Table>& sides, Side side, Context& context) {
  const Table& table = sides[side];
  if (table.frame)
    return OpenFrame(table.location.empty() ? std::string(NameOf(side)) : table.location, *table.frame, context);
  if (table.location.empty())
    throw OptionError(fmt::format("the {} table has no location; give a path or a URL", NameOf(side)));
  try {
    return OpenSource(table.location, table.read, context);
  } catch (const Error& error) {
    throw Error(AsGiven(ForSide(error.message(), side), table.read, sides[Other(side)].read));
  }
}

/// Returns whether a JSON object that was taken for a wrapper is itself the one row, because the key or the other side
/// names its own members rather than those of the objects inside it.
bool IsWrapperTheRow(const Source& source, const std::vector<std::string>& key, const Source& other) {
  std::vector<Field> members;
  for (std::string& name : source.WrapperMembers()) members.push_back({.name = std::move(name), .type = {}});
  const auto names_more_members = [&](const std::vector<std::string>& names) {
    const auto found_in = [&](const std::vector<Field>& fields) {
      return std::ranges::count_if(names,
                                   [&](const std::string& name) { return FindColumn(fields, name).has_value(); });
    };
    return found_in(members) > found_in(source.fields());
  };
  return !members.empty() && (names_more_members(key) || names_more_members(NamesOf(other.fields())));
}

/// Gives a blank table the other side's columns, because a JSON table without rows cannot state its own.
void GiveColumnsIfBlank(Side side, const std::vector<ColumnSetting>& renames, Both<std::unique_ptr<Source>>& sources) {
  if (!IsBlank(*sources[side])) return;
  const Source& other = *sources[Other(side)];
  if (other.fields().empty()) {
    Fail("{} holds no rows and {} no columns, so there is nothing to compare; check what wrote them",
         sources[side]->name(), other.name());
  }
  std::vector<Field> fields = other.fields();
  for (const ColumnSetting& rename : renames) {
    const Both<std::string> names = {rename.column, rename.text};
    if (const std::optional<int> place = FindColumn(other.fields(), names[Other(side)]))
      fields[static_cast<size_t>(*place)].name = names[side];
  }
  const Note note{"columns_assumed", fmt::format("{}: holds no rows and names no columns, so it takes those of {}",
                                                 sources[side]->name(), other.name())};
  sources[side] = Relabel(WithColumns(std::move(sources[side]), std::move(fields)), {note});
}

/// Suggests that a file has no header, if its first row holds a number or a date.
Message AdviceOnHeaders(const Both<std::shared_ptr<Source>>& sources) {
  const auto is_data = [](const Field& field) {
    return field.is_untyped() && (Decimal::Parse(field.name) || ParseTimestamp(field.name));
  };
  Message advice;
  for (const Side side : kSides) {
    if (std::ranges::none_of(sources[side]->fields(), is_data)) continue;
    advice += Message::Format("; if the first row of {} is data, pass {} or {} NAMES", sources[side]->name(),
                              "no-header"_option.On(side), "header"_option.On(side));
  }
  return advice;
}

/// Suggests pairing the names loosely, if that would pair more of them.
Message AdviceOnNames(const Both<std::shared_ptr<Source>>& sources) {
  const Both<std::vector<std::string>> names = {NamesOf(sources[kLeft]->fields()), NamesOf(sources[kRight]->fields())};
  const std::vector<Both<std::string>> pairs = PairNames(names, /*loosely=*/true);
  const auto is_new = [](const Both<std::string>& pair) {
    return !pair[kLeft].empty() && !pair[kRight].empty() && FoldCase(Trim(pair[kLeft])) != FoldCase(Trim(pair[kRight]));
  };
  const auto example = std::ranges::find_if(pairs, is_new);
  if (example == pairs.end()) return {};
  return Message::Format("; {} would pair \"{}\" with \"{}\"", "match-names"_option, (*example)[kLeft],
                         (*example)[kRight]);
}

/// Suggests choosing another sheet if the columns do not fit, since a workbook's first sheet is often a read-me.
Message AdviceOnSheets(const Both<std::shared_ptr<Source>>& sources, const std::vector<std::string>& key) {
  Message advice;
  for (const Side side : kSides) {
    const std::vector<std::string> others = sources[side]->SheetsPassedOver();
    const auto has = [&](const std::string& name) { return FindColumn(sources[side]->fields(), name).has_value(); };
    if (others.empty() ||
        (std::ranges::any_of(NamesOf(sources[Other(side)]->fields()), has) && std::ranges::all_of(key, has)))
      continue;
    advice += Message::Format("; if {} is the wrong sheet, name one with {} or {} (it also has {})",
                              sources[side]->name(), "sheet"_option, "sheet"_option.On(side), SomeOf(others));
  }
  return advice;
}

}  // namespace

DiffSpec OpenTables(DiffSpec spec, Context& context) {
  if (!spec.opened[kLeft])
    std::ranges::move(OpenBoth(spec.sides, context, spec.renames, spec.key), spec.opened.begin());
  return FailingAs<OptionError>([&] { return FitToTables(std::move(spec)); });
}

DiffSpec ReopenTables(DiffSpec spec, Context& context) {
  context.RunStage("open", kSides.size(), [&](size_t /*worker*/, size_t side) {
    const Table& table = spec.sides[side];
    std::error_code ignored;
    if (table.frame || table.location == "-" || std::filesystem::is_other(table.location, ignored)) return;
    std::unique_ptr<Source> fresh = OpenSide(spec.sides, kSides[side], context);
    const std::vector<Field>& fields = spec.opened[side]->fields();
    if (IsBlank(*fresh)) fresh = WithColumns(std::move(fresh), fields);
    const auto is_same = [&](const Field& a, const Field& b) {
      return (a.name == b.name || table.read.no_header) && a.type.StoredLike(b.type);
    };
    if (!std::ranges::equal(fresh->fields(), fields, is_same))
      Fail("{}: its columns changed before {} read it again; run again", fresh->name(), "recheck"_option);
    spec.opened[side] = Relabel(std::move(fresh), {}, NamesOf(fields));
  });
  return spec;
}

Inputs Inputs::Of(const DiffSpec& spec, const CheckedSpec& checked, Context& context) {
  Inputs inputs;
  inputs.now = spec.now.value_or(Now());
  inputs.opened = spec.opened;
  inputs.is_explained = spec.explain;
  inputs.advice = AdviceOnSheets(inputs.opened, spec.key) + AdviceOnHeaders(inputs.opened);
  if (!spec.match_names) inputs.advice += AdviceOnNames(inputs.opened);
  for (const Side side : kSides) {
    std::unique_ptr<TransformedSource> transformed =
        TransformSide(inputs.opened[side], spec, side, checked.zones[side], inputs.now, context);
    std::ranges::copy(MaskedFields(spec, transformed->fields()),
                      std::inserter(inputs.masked[side], inputs.masked[side].end()));
    for (const int field : AllColumns(*transformed)) {
      if (transformed->IsMasked(field)) inputs.masked[side].insert(field);
    }
    inputs.transformed[side] = transformed.get();
    inputs.compared[side] = std::move(transformed);
  }
  return inputs;
}

std::unique_ptr<TransformedSource> OpenOne(const Table& table, const std::vector<std::string>& mask, Context& context,
                                           Side side) {
  DiffSpec spec;
  spec.sides[side] = table;
  spec.mask = mask;
  const TimeZone zone = ZonesOf(spec.sides)[side];
  return TransformSide(OpenSide(spec.sides, side, context), spec, side, zone, Now(), context);
}

Both<std::unique_ptr<Source>> OpenBoth(const Both<Table>& sides, Context& context,
                                       const std::vector<ColumnSetting>& renames, const std::vector<std::string>& key) {
  if (sides[kLeft].location == "-" && sides[kRight].location == "-") {
    Fail("only one side can be standard input; give the other as a file, or as <(command)");
  }
  Both<std::unique_ptr<Source>> sources;
  context.RunStage("open", kSides.size(),
                   [&](size_t /*worker*/, size_t side) { sources[side] = OpenSide(sides, kSides[side], context); });
  // A key may settle the right side, which may then settle the left.
  for (const Side side : {kLeft, kRight, kLeft}) {
    std::error_code ignored;
    const std::string& location = sides[side].location;
    const bool can_reopen =
        std::filesystem::is_regular_file(location, ignored) || IsRemote(location) || IsWebAddress(location);
    if (!can_reopen || !sides[side].read.format.empty() || !IsWrapperTheRow(*sources[side], key, *sources[Other(side)]))
      continue;
    Both<Table> as_row = sides;
    as_row[side].read.format = "jsonl";
    sources[side] = OpenSide(as_row, side, context);
  }
  for (const Side side : kSides) GiveColumnsIfBlank(side, renames, sources);
  for (const Side side : kSides) {
    const Source& other = *sources[Other(side)];
    const bool lacks_names = sides[side].read.no_header && FindColumn(sources[side]->fields(), ColumnNameAt(0)) == 0;
    if (!lacks_names || FindColumn(other.fields(), ColumnNameAt(0)) == 0) continue;
    // A partition column has a name already.
    std::vector<std::string> spare = NamesOf(other.fields());
    std::erase_if(spare,
                  [&](const std::string& name) { return FindColumn(sources[side]->fields(), name).has_value(); });
    std::vector<std::string> names = NamesOf(sources[side]->fields());
    for (size_t place = 0; place < std::min(names.size(), spare.size()) && names[place] == ColumnNameAt(place); ++place)
      names[place] = spare[place];
    const Note note{"columns_named",
                    fmt::format("{}: has no header, so its columns take the names of those of {}, in order",
                                sources[side]->name(), other.name())};
    sources[side] = Relabel(std::move(sources[side]), {note}, names);
    RefuseRepeatedNames(sources[side]->fields(), sources[side]->name());
  }
  return sources;
}

void FetchBoth(const Both<Source*>& sources, const Both<FetchRequest>& requests, Context& context) {
  if (std::ranges::none_of(sources, &Source::NeedsFetch)) return;
  context.progress().Begin("fetch", 0);
  std::exception_ptr failure;
  std::once_flag first;
  try {
    context.ParallelFor(kSides.size(), [&](size_t /*worker*/, size_t side) {
      try {
        sources[side]->Fetch(requests[side]);
      } catch (...) {
        // Stop the other side's fetch, which could take an hour and is no longer needed.
        std::call_once(first, [&] { failure = std::current_exception(); });
        context.Interrupt();
      }
    });
  } catch (const Interrupted&) {
    if (!failure) throw;
  }
  if (failure) std::rethrow_exception(failure);
}

}  // namespace tieout
