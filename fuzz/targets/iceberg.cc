// An input is a version, a table's metadata and one manifest. No file that either of them names is opened.

#include "connectors/iceberg/manifests.h"
#include "support/input.h"
#include "support/reading.h"
#include "support/scratch_folder.h"
#include "support/target.h"

namespace tieout::fuzz {

void Iceberg(std::string_view input) {
  const std::string version(TakeFile(input));
  TableMetadata table =
      TableMetadata::Read({.name = "table", .metadata = std::string(TakeFile(input)), .folder = "table"}, version, {});
  const ScratchFolder folder;
  folder.Write("table/manifest.avro", input);
  table.recorded_location = "table";
  table.manifest_list.clear();
  table.manifests = {"table/manifest.avro"};
  Context context(ResourcesWith());
  Storage storage(context);
  for (const ManifestEntry& entry : ReadManifests(table, {1, 2}, storage, context))
    Require(entry.spec != nullptr && entry.partition.size() == entry.spec->size(), "a partition fits its spec");
}

}  // namespace tieout::fuzz
