// Prints the seconds that it takes to read and decompress some files on all cores, and do nothing else with them.
// No diff that looks at every byte can be faster.

#include <parquet/metadata.h>

#include <chrono>
#include <cstdio>

#include "base/error.h"
#include "connectors/formats/parquet/chunk_pages.h"
#include "connectors/storage/decompress.h"

namespace tieout {
namespace {

using Tasks = std::vector<std::function<void()>>;

void AddParquetTasks(const std::shared_ptr<File>& file, Tasks& tasks) {
  const auto parquet = std::make_shared<ParquetFile>(file, Tuning().batch_rows);
  for (int group = 0; group < parquet->metadata().num_row_groups(); ++group) {
    tasks.emplace_back([parquet, group] {
      for (int leaf = 0; leaf < parquet->metadata().num_columns(); ++leaf) {
        ChunkPages pages(*parquet, group, leaf, ChunkPages::Form::kDecompressed);
        for (uint64_t skipped = 0; pages.Next(skipped);) {
        }
      }
    });
  }
}

void AddTasks(const std::shared_ptr<File>& file, Tasks& tasks) {
  constexpr uint64_t kChunk = 256 << 10;
  if (file->name().ends_with(".parquet")) return AddParquetTasks(file, tasks);
  if (IsCompressed(*file)) {
    tasks.emplace_back([file] { DecompressInPieces(file, [](std::string_view /*piece*/) {}); });
    return;
  }
  for (uint64_t offset = 0; offset < file->size(); offset += kChunk)
    tasks.emplace_back([file, offset] { file->Read(offset, kChunk); });
}

}  // namespace
}  // namespace tieout

int main(int argc, char** argv) {
  const auto began = std::chrono::steady_clock::now();
  tieout::Context context({});
  tieout::Tasks tasks;
  for (int i = 1; i < argc; ++i) tieout::AddTasks(tieout::OpenFile(argv[i], context), tasks);
  context.ParallelFor(tasks.size(), [&](size_t /*worker*/, size_t index) { tasks[index](); });
  std::printf("%f\n", std::chrono::duration<double>(std::chrono::steady_clock::now() - began).count());
}
