#include "connectors/multi_file/folder_table.h"

#include <algorithm>
#include <set>
#include <unordered_map>
#include <utility>

#include "base/error.h"
#include "base/text.h"
#include "base/unicode.h"
#include "connectors/formats/file_formats.h"
#include "connectors/formats/text/type_inference.h"
#include "connectors/multi_file/column_union.h"
#include "connectors/multi_file/partitions.h"
#include "source/table_limits.h"
#include "values/notation.h"

namespace tieout {
namespace {

constexpr int kAbsent = TableLayout::kAbsent;

/// Normalises a name as `FindColumn` does. That function is too slow to call for each of many columns.
std::string LooseName(std::string_view name) { return FoldCase(Trim(name)); }

/// Works out a folder's columns from those of its files.
class Planner {
 public:
  Planner(std::string name, const FileSet& files) : name_(std::move(name)), files_(&files.members()) {
    for (const FileSet::Member* file : files.MembersWithNewSchemas()) PairColumns(*file);
    for (const std::vector<ColumnVariant>& variants : variants_) {
      if (!AddColumnUnion(variants, name_, layout_)) undecided_.push_back(static_cast<int>(layout_.fields.size()) - 1);
    }
    if (!respelled_.empty()) {
      AddNote("file_columns_renamed",
              fmt::format("took {} for a column of an earlier file, but for case or spaces: {}",
                          Counted(respelled_.size(), "name"), SomeOf({respelled_.begin(), respelled_.end()})));
    }
  }

  /// Returns the untyped columns on whose type the files disagree.
  const std::vector<int>& undecided() const { return undecided_; }

  void AddPartition(Partition partition) {
    const auto column = static_cast<size_t>(FindColumn(names_, partition.field.name).value_or(layout_.fields.size()));
    if (column == layout_.fields.size()) {
      layout_.fields.push_back({.name = partition.field.name, .type = {}});
      layout_.columns.emplace_back();
    }
    Field& field = layout_.fields[column];
    if (field.type.id == TypeId::kNull) {
      partition.field.name = field.name;
      field = partition.field;
    } else {
      AddNote("partition_in_files", fmt::format("\"{}\" is both in the names of folders and a column of the files; "
                                                "where a file has the column, that was read",
                                                field.name));
    }
    for (size_t file = 0; file < files_->size(); ++file) {
      std::optional<std::string>& value = partition.values[file];
      if (!value || HoldsCells(file, column)) continue;
      const bool may_be_null = value == kSpeltNull;
      value = CellFromText(field.type, *value);
      if (!value && !may_be_null) {
        Fail("{}: its folder gives \"{}\" a value that is no {}, as the column is in other files; rename the folder",
             (*files_)[file].path, field.name, field.type.Name());
      }
    }
    layout_.columns[column].constants = std::move(partition.values);
    named_in_folders_[column] = std::move(partition.is_named);
  }

  TableLayout Finish(std::vector<Note> notes) {
    for (auto& [schema, places] : layout_.places) places.resize(layout_.fields.size(), kAbsent);
    NoteMissingColumns();
    for (auto& [schema, places] : layout_.places) {
      for (int& place : places) place = HoldsCells(*schema, place) ? place : kAbsent;
    }
    layout_.notes.insert(layout_.notes.begin(), notes.begin(), notes.end());
    return std::move(layout_);
  }

 private:
  void AddNote(std::string code, std::string_view message) {
    layout_.notes.push_back({std::move(code), fmt::format("{}: {}", name_, message)});
  }

  static bool HoldsCells(const FileSchema& schema, int place) {
    return place != kAbsent && schema[static_cast<size_t>(place)]->type.id != TypeId::kNull;
  }
  bool HoldsCells(size_t file, size_t column) const {
    const FileSchema* schema = (*files_)[file].schema;
    const std::vector<int>& places = layout_.places.at(schema);
    return column < places.size() && HoldsCells(*schema, places[column]);
  }

  /// Pairs a file's columns with the table's, and adds those that are new. Exact names are paired first, so that a
  /// loose match cannot take the place of an exact one.
  void PairColumns(const FileSet::Member& file) {
    const FileSchema& schema = *file.schema;
    std::vector<int>& places = layout_.places[file.schema];
    places.resize(names_.size(), kAbsent);
    std::vector<int> unknown;
    for (int place = 0; std::cmp_less(place, schema.size()); ++place) {
      const auto known = columns_by_name_.find(schema[static_cast<size_t>(place)]->name);
      known != columns_by_name_.end() ? void(places[known->second] = place) : unknown.push_back(place);
    }
    std::vector<Field> added;
    for (const int place : unknown) {
      const std::string& name = schema[static_cast<size_t>(place)]->name;
      const auto like = columns_by_loose_name_.find(LooseName(name));
      if (like != columns_by_loose_name_.end() && like->second.size() == 1 && places[like->second[0]] == kAbsent) {
        places[like->second[0]] = place;
        respelled_.insert(fmt::format("\"{}\"", name));
        continue;
      }
      columns_by_name_[name] = places.size();
      places.push_back(place);
      added.push_back({.name = name, .type = {}});
    }
    if (!names_.empty() && !schema.empty() && added.size() == schema.size()) {
      Fail("{} shares no column with {}, so they are not one table; name the files that are by a glob, such as *.csv",
           file.path, *variants_.front().front().path);
    }
    for (Field& field : added) {
      columns_by_loose_name_[LooseName(field.name)].push_back(names_.size());
      names_.push_back(std::move(field));
    }
    RefuseTooManyColumns(names_.size(), name_);
    variants_.resize(names_.size());
    for (size_t column = 0; column < places.size(); ++column) {
      if (places[column] == kAbsent) continue;
      const Field* field = schema[static_cast<size_t>(places[column])];
      if (std::ranges::count(variants_[column], field, &ColumnVariant::field) == 0)
        variants_[column].push_back({.field = field, .path = &file.path});
    }
  }

  void NoteMissingColumns() {
    std::vector<uint64_t> lacking(layout_.fields.size());
    const std::string* example = nullptr;
    for (size_t file = 0; file < files_->size(); ++file) {
      const FileSet::Member& member = (*files_)[file];
      const std::vector<int>& places = layout_.places.at(member.schema);
      for (size_t column = 0; column < places.size() && !member.splits.empty(); ++column) {
        if (places[column] != kAbsent) continue;
        if (const auto named = named_in_folders_.find(column); named != named_in_folders_.end() && named->second[file])
          continue;
        ++lacking[column];
        if (example == nullptr) example = &member.path;
      }
    }
    if (example == nullptr) return;
    std::vector<std::string> columns;
    for (size_t column = 0; column < lacking.size(); ++column) {
      if (lacking[column] > 0)
        columns.push_back(fmt::format("\"{}\" in {}", layout_.fields[column].name, Counted(lacking[column], "file")));
    }
    AddNote("missing_columns_as_null",
            fmt::format("read as NULL what some files lack, {} first: {}", *example, SomeOf(std::move(columns))));
  }

  std::string name_;
  const std::vector<FileSet::Member>* files_;
  TableLayout layout_;
  /// Holds the columns that are stored in the files, without their types.
  std::vector<Field> names_;
  std::unordered_map<std::string, size_t> columns_by_name_;
  std::unordered_map<std::string, std::vector<size_t>> columns_by_loose_name_;
  std::vector<std::vector<ColumnVariant>> variants_;
  std::set<std::string> respelled_;
  std::vector<int> undecided_;
  /// Holds `Partition::is_named` for each partition column.
  std::map<size_t, std::vector<bool>> named_in_folders_;
};

/// Infers the columns from the table's first cells, as if it were one file. Their notations stay those of the files.
void InferAsOneFile(FileTable& table, const std::vector<int>& columns, const ReadOptions& options, Context& context) {
  std::vector<Field> surveyed = table.fields();
  InferTypes(table, columns, options, context, surveyed);
  for (const int column : columns) {
    Field& field = table.mutable_fields()[static_cast<size_t>(column)];
    const Type& inferred = *surveyed[static_cast<size_t>(column)].inferred;
    if (inferred.id != TypeId::kNull) field.inferred = inferred;
    if (field.notation && !field.notation->Serves(*field.inferred)) field.notation = nullptr;
  }
}

}  // namespace

std::unique_ptr<Source> OpenFolderTable(const std::string& name, FoundFiles found,
                                        const std::shared_ptr<Storage>& storage, const ReadOptions& options,
                                        Context& context) {
  std::vector<std::string> paths;
  paths.reserve(found.files.size());
  for (const FoundFile& file : found.files) paths.push_back(file.path);
  for (const std::string& path : paths) storage->Expect(path, Need::kEnds);
  const auto open = [paths, storage, options, &context](size_t file) {
    return OpenTableFile(storage->Open(paths[file]), options, context, /*is_part=*/true);
  };
  auto files = std::make_unique<FileSet>(std::move(paths), storage, open, context);
  Planner planner(name, *files);
  for (Partition& partition : FindPartitions(found.files, options, context)) planner.AddPartition(std::move(partition));
  TableLayout layout = planner.Finish(std::move(found.notes));
  auto table = std::make_unique<FileTable>(name, std::move(files), std::move(layout));
  InferAsOneFile(*table, planner.undecided(), options, context);
  return table;
}

}  // namespace tieout
