#include "connectors/multi_file/file_table.h"

#include <algorithm>
#include <iterator>

#include "base/error.h"

namespace tieout {
namespace {

Column Repeat(std::optional<std::string_view> cell, uint32_t width, size_t rows) {
  if (!cell) return Column::Nulls(rows, width);
  ColumnBuilder one(width);
  one.Append(cell);
  return one.Finish().Take(RowList(rows, 0));
}

/// Keeps a file open for as long as it is read.
class HoldingReader final : public BatchReader {
 public:
  HoldingReader(std::shared_ptr<Source> file, const ReadRequest& request)
      : file_(std::move(file)), reader_(file_->Read(request)) {}

  std::optional<SourceBatch> Next() override { return reader_->Next(); }

 private:
  std::shared_ptr<Source> file_;
  std::unique_ptr<BatchReader> reader_;
};

}  // namespace

FileTable::FileTable(std::string name, std::unique_ptr<FileSet> files, TableLayout layout)
    : FileTable(std::move(name), layout.fields) {
  Attach(std::move(files), std::move(layout));
}

FileTable::FileTable(std::string name, std::vector<Field> fields) : name_(std::move(name)) {
  layout_.fields = std::move(fields);
}

void FileTable::Attach(std::unique_ptr<FileSet> files, TableLayout layout) {
  files_ = std::move(files);
  // Others may hold references to the fields.
  layout.fields = std::move(layout_.fields);
  layout_ = std::move(layout);
  for (const FileSet::Member& file : files_->members()) {
    first_splits_.push_back(first_splits_.back() + file.splits.size());
    rows_ += file.estimated_rows;
    is_remote_ |= IsRemote(file.path);
    is_columnar_ &= file.is_columnar || file.splits.empty();
  }
}

std::pair<size_t, size_t> FileTable::Locate(size_t split) const {
  const auto file = static_cast<size_t>(std::ranges::upper_bound(first_splits_, split) - first_splits_.begin() - 1);
  return {file, split - first_splits_[file]};
}

FileTable::Origin FileTable::OriginOf(ColumnOfSplit column) const {
  const auto [file, split] = Locate(column.split);
  Origin origin{.file = file, .stored = ColumnOfSplit{.split = split, .column = kRawRecord}};
  if (column.column == kRawRecord) return origin;
  const FileSchema* schema = files_->members()[file].schema;
  const TableLayout::Column& layout = layout_.columns[static_cast<size_t>(column.column)];
  const int place = origin.stored->column = layout_.places.at(schema)[static_cast<size_t>(column.column)];
  if (place == TableLayout::kAbsent) {
    origin.stored.reset();
    if (!layout.constants.empty()) origin.constant = layout.constants[file];
  } else if (const auto found = layout.conversions.find((*schema)[static_cast<size_t>(place)]);
             found != layout.conversions.end()) {
    origin.conversion = &found->second;
  }
  return origin;
}

Column FileTable::Convert(const Column& cells, const Origin& origin, const Field& field) const {
  ColumnBuilder builder(field.type.width);
  std::string cell;
  for (size_t row = 0; row < cells.rows; ++row) {
    cell.clear();
    if (cells.IsNull(row)) {
      builder.AppendNull();
    } else if ((*origin.conversion)(cells.Cell(row), cell)) {
      builder.Append(cell);
    } else {
      Fail("{}: column \"{}\" holds a value that does not fit {}, its type in {}; compare this file by itself",
           files_->members()[origin.file].path, field.name, field.type.Name(), name_);
    }
  }
  return builder.Finish();
}

std::unique_ptr<BatchReader> FileTable::Read(const ReadRequest& request) {
  const auto [file, split] = Locate(request.split);
  ReadRequest inner{.split = split, .columns = {}, .positions = request.positions};
  std::vector<Origin> origins;
  for (const int column : request.columns) {
    const Origin& origin = origins.emplace_back(OriginOf({.split = request.split, .column = column}));
    if (origin.stored) inner.columns.push_back(origin.stored->column);
  }
  OpenFiles& open = files_->open_files();
  std::shared_ptr<Source> source = request.positions ? open.Use(file) : open.UseToScan(file, split);
  Ensure(source->split_count() == files_->members()[file].splits.size(), "a file has the same splits when reopened");
  return EditBatches(std::make_unique<HoldingReader>(std::move(source), inner),
                     [this, origins = std::move(origins), columns = request.columns](SourceBatch& batch) {
                       for (size_t i = 0; i < origins.size(); ++i) {
                         const Origin& origin = origins[i];
                         if (origin.stored && origin.conversion == nullptr) continue;
                         const Field& field = fields()[static_cast<size_t>(columns[i])];
                         if (origin.stored) {
                           batch.columns[i] = Convert(batch.columns[i], origin, field);
                         } else {
                           batch.columns.insert(batch.columns.begin() + static_cast<ptrdiff_t>(i),
                                                Repeat(origin.constant, field.type.width, batch.rows));
                         }
                       }
                     });
}

void FileTable::Prefetch(const ReadRequest& request) {
  const auto [file, split] = Locate(request.split);
  if (!files_->members()[file].is_columnar) return files_->ExpectWhole(file);
  ReadRequest inner{.split = split, .columns = {}};
  for (const int column : request.columns) {
    if (const Origin origin = OriginOf({.split = request.split, .column = column}); origin.stored)
      inner.columns.push_back(origin.stored->column);
  }
  files_->open_files().Use(file)->Prefetch(inner);
}

std::vector<Note> FileTable::Finish() {
  std::vector<Note> notes = layout_.notes;
  if (files_) std::ranges::move(files_->Finish(), std::back_inserter(notes));
  return notes;
}

std::optional<uint32_t> FileTable::RowsIn(size_t split) const {
  const auto [file, inner] = Locate(split);
  return files_->members()[file].splits[inner].live;
}

std::optional<uint32_t> FileTable::UnfilteredRowsIn(size_t split) const {
  const auto [file, inner] = Locate(split);
  return files_->members()[file].splits[inner].stored;
}

std::vector<std::string> FileTable::LabelsOf(size_t split) const {
  const auto [file, inner] = Locate(split);
  const FileSet::Member& member = files_->members()[file];
  if (member.label.empty()) return {};
  const std::string_view name = std::string_view(member.path).substr(member.path.rfind('/') + 1);
  // These find the very same file, a copy under the same name, a copy under another, and an edited copy.
  return {fmt::format("{}/{}", member.identity, inner), fmt::format("{}/{}/{}", name, member.label, inner),
          fmt::format("{}/{}", member.label, inner), fmt::format("{}/{}", name, inner)};
}

/// A raw record stands for its row only if every file has exactly the table's columns, in order and unconverted.
std::string FileTable::RawDialect() const {
  if (!files_) return {};
  if (std::ranges::any_of(layout_.columns, [](const auto& column) { return !column.conversions.empty(); })) return {};
  const std::vector<int> in_order = AllColumns(*this);
  std::optional<std::string> dialect;
  for (const FileSet::Member& file : files_->members()) {
    if (file.splits.empty()) continue;
    if (!dialect) dialect = file.raw_dialect;
    if (file.raw_dialect != *dialect || file.schema->size() != in_order.size() ||
        layout_.places.at(file.schema) != in_order) {
      return {};
    }
  }
  return dialect.value_or("");
}

/// Returns whether the same stored bytes give the same cells in both tables.
bool FileTable::ConvertsAlike(int own_column, const Origin& mine, const FileTable* peer, int their_column,
                              const Origin& theirs) const {
  if (mine.conversion == nullptr || theirs.conversion == nullptr) return mine.conversion == theirs.conversion;
  // Spark's timestamps are always converted. A float or a struct may not convert alike in a folder and a Delta table.
  const Type& type = fields()[static_cast<size_t>(own_column)].type;
  if (type.id == TypeId::kTimestamp) return true;
  const std::string& definition = layout_.columns[static_cast<size_t>(own_column)].definition;
  if (definition.empty() || definition != peer->layout_.columns[static_cast<size_t>(their_column)].definition)
    return false;
  // The names and ids of a struct's members are in the footer, not in the pages.
  const std::string& identity = files_->members()[mine.file].identity;
  return !identity.empty() && identity == peer->files_->members()[theirs.file].identity &&
         mine.stored.value().column == theirs.stored.value().column;
}

std::optional<RowList> FileTable::PositionsStoredUnlike(ColumnOfSplit own, const Source& other,
                                                        ColumnOfSplit theirs) const {
  const auto* peer = dynamic_cast<const FileTable*>(&other);
  const Origin mine = OriginOf(own);
  const Origin partner = peer != nullptr ? peer->OriginOf(theirs) : Origin{.stored = theirs};
  if (!mine.stored && !partner.stored)
    return mine.constant == partner.constant ? std::optional(RowList()) : std::nullopt;
  if (!mine.stored || !partner.stored) return std::nullopt;
  if (!ConvertsAlike(own.column, mine, peer, theirs.column, partner)) return std::nullopt;
  if (peer != nullptr && mine.stored->split == partner.stored->split && mine.stored->column == partner.stored->column) {
    const FileSet::Member& file = files_->members()[mine.file];
    const FileSet::Member& their_file = peer->files_->members()[partner.file];
    if (!file.identity.empty() && file.identity == their_file.identity && file.label == their_file.label)
      return RowList();
  }
  const std::shared_ptr<const Source> their_file =
      peer != nullptr ? peer->files_->open_files().Use(partner.file) : nullptr;
  return files_->open_files().Use(mine.file)->PositionsStoredUnlike(*mine.stored, their_file ? *their_file : other,
                                                                    *partner.stored);
}

ColumnBounds FileTable::BoundsOf(ColumnOfSplit column) const {
  const Origin origin = OriginOf(column);
  if (origin.conversion != nullptr) return {};
  if (origin.stored) return files_->open_files().Use(origin.file)->BoundsOf(*origin.stored);
  const std::optional<std::string> cell(origin.constant);
  return {.least = cell, .greatest = cell, .may_hold_nulls = !cell, .may_hold_values = cell.has_value()};
}

}  // namespace tieout
