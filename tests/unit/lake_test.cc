#include "connectors/lake.h"

#include <gtest/gtest.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <string>
#include <vector>

#include "base/error.h"

namespace tieout {
namespace {

TEST(ListLakeTables, NamesFilesAndFoldersWithoutTheirEndings) {
  const std::string folder = testing::TempDir() + "tieout-lake-" + std::to_string(getpid());
  std::filesystem::create_directories(folder + "/orders");
  for (const char* name : {"orders.csv.gz", "sales.eu.CSV", "items.snappy.parquet", "README.md", "_SUCCESS", ".a.csv"})
    std::ofstream(folder + "/" + name) << "id\n";
  Context context({});
  const std::vector<LakeTable> expected = {{"items", folder + "/items.snappy.parquet"},
                                           {"orders", folder + "/orders"},
                                           {"orders", folder + "/orders.csv.gz"},
                                           {"sales.eu", folder + "/sales.eu.CSV"}};
  EXPECT_EQ(ListLakeTables(folder + "/", context), expected);
  std::filesystem::remove_all(folder);
  EXPECT_THROW(ListLakeTables(folder, context), Error);
}

}  // namespace
}  // namespace tieout
