// An input is the files of a log, each with its name on its first line. The table's one data file is always the same.

#include "base/text.h"
#include "connectors/delta/delta_table.h"
#include "connectors/delta/snapshot.h"
#include "support/input.h"
#include "support/parquet_builder.h"
#include "support/reading.h"
#include "support/scratch_folder.h"
#include "support/target.h"

namespace tieout::fuzz {
namespace {

bool Holds(std::string_view text, std::string_view part) { return text.find(part) != std::string_view::npos; }

/// Returns whether the log might name a sidecar outside the table. Sidecars are opened while the log is read, so this
/// is checked beforehand. A path needs a slash to lead elsewhere, and only an escape or a Parquet file could hide one.
bool MayNameOutsideSidecar(std::string_view input) {
  if (Holds(input, "\\u") || Holds(input, "PAR1")) return true;
  return Holds(input, "sidecar") && (Holds(input, "/") || Holds(input, "%"));
}

bool IsInTable(const std::string& path) { return path.starts_with("table/") && !Holds(path, ".."); }

bool StaysInTable(const DeltaFile& file) {
  return IsInTable(file.path) && (!file.deleted || file.deleted->path.empty() || IsInTable(file.deleted->path));
}

bool IsPlainName(std::string_view name) {
  return !name.empty() && name.size() < 100 && name[0] != '.' &&
         std::ranges::all_of(name, [](char c) { return IsWordCharacter(c) || c == '.' || c == '-'; });
}

std::string DataFile() {
  using namespace std::string_view_literals;
  constexpr std::string_view kFourIntegers = "\1\0\0\0\2\0\0\0\3\0\0\0\4\0\0\0"sv;
  std::string file = BuildParquet({.physical_type = 1, .pages = {{.values = 4, .bytes = kFourIntegers}}});
  // The file is padded to a round size, so that the seeds can state it.
  return file.insert(file.find(kFourIntegers) + kFourIntegers.size(), 200 - file.size(), '\0');
}

}  // namespace

void Delta(std::string_view input) {
  if (MayNameOutsideSidecar(input)) return;
  const ScratchFolder folder;
  static const std::string kData = DataFile();
  folder.Write("table/a.parquet", kData);
  for (int files = 0; files < 6 && !input.empty(); ++files) {
    std::string_view bytes = TakeFile(input);
    const std::string name(TakeUntil(bytes, '\n'));
    if (!IsPlainName(name)) continue;
    const std::string log = IsDigit(name[0]) ? "table/_delta_log/" : "table/_delta_log/_sidecars/";
    folder.Write((name.ends_with(".bin") ? "table/" : log) + name, bytes);
  }
  Context context(ResourcesWith());
  const auto storage = std::make_shared<Storage>(context);
  if (std::ranges::all_of(ReadSnapshot("table", std::nullopt, /*follows_paths=*/false, *storage, context).files,
                          StaysInTable))
    ReadRows(*OpenDeltaTable("table", "", storage, {}, context));
}

}  // namespace tieout::fuzz
