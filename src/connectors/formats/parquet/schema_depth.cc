#include "connectors/formats/parquet/schema_depth.h"

#include <algorithm>
#include <cstdint>
#include <string_view>
#include <utility>
#include <vector>

namespace tieout {
namespace {

/// Reads Thrift's compact protocol. After the end of the input or any damage, it returns zeros, which end every struct.
///
/// The Parquet library cannot be asked for the depth, because it builds the schema's tree recursively as it reads the
/// footer, and overflows the stack on a deep one. The Thrift library's headers need Boost, which nothing else here
/// does.
class ThriftReader {
 public:
  enum Wire : uint8_t {
    kStop,
    kTrue,
    kFalse,
    kByte,
    kI16,
    kI32,
    kI64,
    kDouble,
    kBinary,
    kList,
    kSet,
    kMap,
    kStruct,
    kUuid
  };

  explicit ThriftReader(std::string_view bytes) : rest_(bytes) {}

  bool at_end() const { return rest_.empty(); }
  void Stop() { rest_ = {}; }

  int32_t Integer() {
    const auto zigzag = static_cast<uint32_t>(Varint());
    return static_cast<int32_t>((zigzag >> 1) ^ -(zigzag & 1));
  }

  /// Reads a list's header, and returns the number of items and their wire type.
  std::pair<uint64_t, int> ListHeader() {
    const int header = Byte();
    return {header >> 4 == 15 ? Varint() : header >> 4, header & 15};
  }

  /// Reads a struct. For each field, `take(id, wire)` either reads it and returns true, or returns false to skip it.
  template <typename Take>
  void Struct(const Take& take, int depth = 0) {
    int16_t id = 0;
    for (int header = Byte(); (header & 15) != kStop; header = Byte()) {
      id = static_cast<int16_t>(header >> 4 != 0 ? id + (header >> 4) : Integer());
      // A boolean field's value is in its header, so there is nothing more to read.
      if ((header & 15) > kFalse && !take(id, header & 15)) Skip(header & 15, depth + 1);
    }
  }

 private:
  void Drop(uint64_t bytes) { rest_.remove_prefix(std::min<uint64_t>(bytes, rest_.size())); }

  uint8_t Byte() {
    const uint8_t byte = at_end() ? 0 : rest_.front();
    Drop(1);
    return byte;
  }

  uint64_t Varint() {
    uint64_t number = 0;
    for (int shift = 0; shift < 64; shift += 7) {
      const uint8_t byte = Byte();
      number |= uint64_t{byte & 0x7FU} << shift;
      if (byte < 0x80) break;
    }
    return number;
  }

  void Skip(int wire, int depth) {
    constexpr int kDeepestInThrift = 64;
    if (depth > kDeepestInThrift) return Stop();
    switch (wire) {
      case kTrue:
      case kFalse:
      case kByte: return Drop(1);
      case kI16:
      case kI32:
      case kI64: Varint(); return;
      case kDouble: return Drop(8);
      case kUuid: return Drop(16);
      case kBinary: return Drop(Varint());
      case kStruct: return Struct([](int /*id*/, int /*wire*/) { return false; }, depth);
      case kList:
      case kSet:
        for (auto [left, item] = ListHeader(); left > 0 && !at_end(); --left) Skip(item, depth + 1);
        return;
      case kMap: {
        uint64_t left = Varint();
        for (const int wires = left > 0 ? Byte() : 0; left > 0 && !at_end(); --left) {
          for (const int part : {wires >> 4, wires & 15}) Skip(part, depth + 1);
        }
        return;
      }
      default: return Stop();
    }
  }

  std::string_view rest_;
};

/// Returns the depth of the schema's tree. Its elements are listed depth first, each with its number of children.
size_t DepthOfElements(ThriftReader& reader) {
  constexpr int kNumChildren = 5;
  std::vector<int32_t> children_to_come;
  size_t deepest = 0;
  for (uint64_t left = reader.ListHeader().first; left > 0 && !reader.at_end(); --left) {
    int32_t children = 0;
    reader.Struct([&](int id, int wire) {
      if (id != kNumChildren || wire != ThriftReader::kI32) return false;
      children = reader.Integer();
      return true;
    });
    if (!children_to_come.empty()) --children_to_come.back();
    if (children > 0) children_to_come.push_back(children);
    deepest = std::max(deepest, children_to_come.size());
    while (!children_to_come.empty() && children_to_come.back() == 0) children_to_come.pop_back();
  }
  return deepest;
}

}  // namespace

size_t SchemaDepth(const File& file) {
  // A file ends with the footer's length and the magic bytes.
  constexpr uint64_t kTailBytes = 8;
  constexpr int kSchema = 2;
  if (file.size() < kTailBytes) return 0;
  const uint64_t end = file.size() - kTailBytes;
  const auto length = Load<uint32_t>(file.Read(end, kTailBytes).data());
  if (length > end) return 0;
  const Buffer footer = file.Read(end - length, length);
  ThriftReader reader(footer.view());
  size_t depth = 0;
  reader.Struct([&](int id, int wire) {
    if (id != kSchema || wire != ThriftReader::kList) return false;
    depth = DepthOfElements(reader);
    reader.Stop();
    return true;
  });
  return depth;
}

}  // namespace tieout
