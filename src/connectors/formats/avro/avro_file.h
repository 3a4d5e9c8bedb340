#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "base/context.h"
#include "base/file.h"
#include "connectors/formats/avro/avro_schema.h"

namespace tieout {

inline constexpr std::string_view kAvroMagic = "Obj\x01";

/// Holds an Avro container's header and the places of its blocks. Its methods throw `ArrowFailure` for damage.
class AvroFile {
 public:
  struct Block {
    uint64_t offset = 0;
    uint64_t size = 0;
    uint32_t rows = 0;
  };

  AvroFile(std::shared_ptr<const File> file, const Context& context);

  const File& file() const { return *file_; }
  const AvroNode& schema() const { return schema_; }
  /// Returns a value of the header's metadata, or "" if it has none of that name.
  std::string Property(const std::string& name) const;
  /// Returns the blocks that have rows.
  const std::vector<Block>& blocks() const { return blocks_; }
  Buffer Decompress(const Block& block) const;

 private:
  /// Returns the header's size.
  uint64_t ReadHeader();
  void FindBlocks(uint64_t offset, const Context& context);

  std::shared_ptr<const File> file_;
  std::map<std::string, std::string> properties_;
  std::string sync_marker_;
  std::string codec_;
  AvroNode schema_;
  std::vector<Block> blocks_;
};

}  // namespace tieout
