#include "connectors/multi_file/partitions.h"

#include <algorithm>
#include <set>
#include <utility>

#include "base/error.h"
#include "base/text.h"
#include "base/url.h"
#include "connectors/formats/text/type_inference.h"
#include "source/spooled_source.h"

namespace tieout {
namespace {

/// Presents a partition's distinct values as a table, for type inference. The first rows of the files would show only
/// one value.
class DistinctValues final : public SpooledSource {
 public:
  DistinctValues(const Partition& partition, Context& context)
      : SpooledSource(partition.field.name, context), values_(partition.values.begin(), partition.values.end()) {
    mutable_fields() = {partition.field};
    values_.erase(std::nullopt);
  }

 private:
  void Copy(const std::vector<int>& columns, Spool& spool) override {
    SpoolWriter writer(spool, 0, WidthsOf(columns));
    for (const std::optional<std::string>& value : values_) {
      writer.Append(0, *value);
      writer.EndRow();
    }
    writer.Flush();
  }

  std::set<std::optional<std::string>> values_;
};

Field Inferred(const Partition& partition, const ReadOptions& options, Context& context) {
  DistinctValues values(partition, context);
  values.Fetch({.columns = {0}});
  std::vector<Field> fields = values.fields();
  InferTypes(values, {0}, options, context, fields);
  return fields[0];
}

/// DuckDB before 1.5 writes NULL as that word. Beside other text, it may be a value.
void InferType(Partition& partition, const ReadOptions& options, Context& context) {
  const std::optional<std::string> spelt_null(kSpeltNull);
  if (std::ranges::count(partition.values, spelt_null) > 0) {
    Partition nullified = partition;
    std::ranges::replace(nullified.values, spelt_null, std::nullopt);
    nullified.field = Inferred(nullified, options, context);
    if (nullified.field.apparent_type().id != TypeId::kText) {
      partition = std::move(nullified);
      return;
    }
  }
  partition.field = Inferred(partition, options, context);
}

std::optional<std::string> ValueOf(std::string_view written, const ReadOptions& options) {
  std::string value = PercentDecode(written);
  const bool is_null =
      value.empty() || value == "__HIVE_DEFAULT_PARTITION__" || std::ranges::count(options.null_tokens, value) > 0;
  return is_null ? std::nullopt : std::optional(std::move(value));
}

}  // namespace

std::vector<Partition> FindPartitions(const std::vector<FoundFile>& files, const ReadOptions& options,
                                      Context& context) {
  std::vector<Partition> partitions;
  for (size_t file = 0; file < files.size(); ++file) {
    std::vector<std::string> folders = Split(std::string_view(files[file].path).substr(files[file].root_size), '/');
    if (!folders.empty()) folders.pop_back();
    for (const std::string_view folder : folders) {
      const size_t equals = folder.find('=');
      if (equals == 0 || equals == std::string_view::npos) continue;
      const std::string key = PercentDecode(folder.substr(0, equals));
      auto partition =
          std::ranges::find_if(partitions, [&](const Partition& known) { return known.field.name == key; });
      if (partition == partitions.end()) {
        // Hive writes empty text and NULL the same way.
        partition = partitions.insert(partition,
                                      {.field = {.name = key, .type = Type::Of(TypeId::kText), .empty_is_null = true},
                                       .values = std::vector<std::optional<std::string>>(files.size()),
                                       .is_named = std::vector<bool>(files.size())});
      }
      std::optional<std::string> value = ValueOf(folder.substr(equals + 1), options);
      if (partition->is_named[file] && partition->values[file] != value)
        Fail("{}: its folders give \"{}\" two values; rename one of them", files[file].path, key);
      partition->is_named[file] = true;
      partition->values[file] = std::move(value);
    }
  }
  for (Partition& partition : partitions) InferType(partition, options, context);
  return partitions;
}

}  // namespace tieout
