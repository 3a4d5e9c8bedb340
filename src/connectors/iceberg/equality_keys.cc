#include "connectors/iceberg/equality_keys.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "base/error.h"
#include "connectors/iceberg/content_file.h"
#include "source/scan.h"
#include "values/nested.h"

namespace tieout {
namespace {

/// Finds a field, and returns it with the structs around it, outermost first.
std::vector<const SchemaField*> PathTo(int32_t id, const std::vector<SchemaField>& fields) {
  for (const SchemaField& field : fields) {
    if (field.id == id) return {&field};
    if (field.type.id != TypeId::kStruct) continue;
    if (std::vector<const SchemaField*> path = PathTo(id, field.children); !path.empty()) {
      path.insert(path.begin(), &field);
      return path;
    }
  }
  return {};
}

/// Reads one field of a key from the columns of a file.
class KeyPart {
 public:
  KeyPart(int32_t id, const Source& file, const ManifestEntry& entry, const TableMetadata& table)
      : file_(&file), table_(&table) {
    std::vector<const SchemaField*> path = PathTo(id, table.columns);
    for (size_t i = 0; path.empty() && i < table.other_schemas.size(); ++i) path = PathTo(id, table.other_schemas[i]);
    if (path.empty()) Fail("{}: an equality delete names the field id {}, which no schema has", table.name, id);
    field_ = path.back();
    const std::vector<Field>* fields = &file.fields();
    const Type* stored = nullptr;
    for (const SchemaField* step : path) {
      const std::optional<size_t> place = FindStored(*step, {}, *fields);
      if (!place) {
        if (entry.content != ManifestEntry::Content::kData) FailMisfit();
        if (!FindPartitionCell(entry, *field_, otherwise_) && (step == field_ || step->initial_default))
          otherwise_ = field_->initial_default;
        return;
      }
      places_.push_back(*place);
      stored = &(*fields)[*place].type;
      fields = &stored->children;
    }
    if (stored != nullptr) projection_ = Projection::Between(*stored, *field_);
    if (!projection_) FailMisfit();
  }

  /// Returns the column of the file that `Append` needs, if any.
  std::optional<int> column() const {
    return places_.empty() ? std::nullopt : std::optional(static_cast<int>(places_[0]));
  }

  void Append(std::optional<std::string_view> cell, std::string& key) {
    if (places_.empty()) return AppendChild(key, field_->type, otherwise_);
    const Type* type = &file_->fields()[places_[0]].type;
    for (size_t depth = 1; cell && depth < places_.size(); ++depth) {
      ForEachChild(*type, std::string_view(*cell), [&](size_t child, std::optional<std::string_view> member) {
        if (child == places_[depth]) cell = member;
      });
      type = &type->children[places_[depth]].type;
    }
    if (cell && !projection_) {
      cell = otherwise_;
    } else if (cell && projection_->convert) {
      converted_.clear();
      if (!projection_->convert(*cell, converted_)) FailMisfit();
      cell = converted_;
    }
    AppendChild(key, field_->type, cell);
  }

 private:
  [[noreturn]] void FailMisfit() const {
    Fail("{}: an equality delete needs \"{}\" as {}, which {} does not hold; restore the file", table_->name,
         field_->name, field_->type.Name(), file_->name());
  }

  const Source* file_;
  const TableMetadata* table_;
  const SchemaField* field_ = nullptr;
  /// Holds the place of the column in the file, and then those of the members on the way to the field.
  std::vector<size_t> places_;
  /// This is unset if the file lacks the field, whose cell is then `otherwise_`.
  std::optional<Projection> projection_;
  std::optional<std::string> otherwise_;
  std::string converted_;
};

}  // namespace

void ForEachEqualityKey(Source& file, const ManifestEntry& entry, const std::vector<int32_t>& ids,
                        const TableMetadata& table, Context& context,
                        const std::function<void(const std::string& key)>& visit) {
  std::vector<std::pair<KeyPart, size_t>> parts;
  std::vector<int> columns;
  for (const int32_t id : ids) {
    KeyPart part(id, file, entry, table);
    const auto slot = static_cast<size_t>(std::ranges::find(columns, part.column().value_or(-1)) - columns.begin());
    if (const std::optional<int> column = part.column(); column && slot == columns.size()) columns.push_back(*column);
    parts.emplace_back(std::move(part), slot);
  }
  std::string key;
  for (size_t split = 0; split < file.split_count(); ++split) {
    ForEachBatch(file, {.split = split, .columns = columns}, context, [&](const SourceBatch& batch) {
      for (size_t row = 0; row < batch.rows; ++row) {
        key.clear();
        for (auto& [part, slot] : parts)
          part.Append(part.column() ? batch.columns[slot].CellOrNull(row) : std::nullopt, key);
        visit(key);
      }
    });
  }
}

}  // namespace tieout
