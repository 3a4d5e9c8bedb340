#include "connectors/snapshots/variant.h"

#include <algorithm>
#include <array>
#include <string>
#include <vector>

#include "source/table_limits.h"
#include "values/cell.h"
#include "values/nested.h"

// The layouts are those of VariantEncoding.md and VariantShredding.md in the Parquet format.

namespace tieout {
namespace {

using Bytes = std::string_view;

struct DamagedVariant : std::exception {};

Bytes Slice(Bytes bytes, uint64_t offset, uint64_t size) {
  if (offset > bytes.size() || size > bytes.size() - offset) throw DamagedVariant();
  return bytes.substr(offset, size);
}

uint64_t Unsigned(Bytes bytes, uint64_t offset, size_t size) {
  uint64_t number = 0;
  Slice(bytes, offset, size).copy(reinterpret_cast<char*>(&number), size);
  return number;
}

/// Holds the three members that a variant, or a shredded part of one, may have.
struct VariantParts {
  VariantParts(const Type& type, Bytes cell) {
    ForEachChild(type, cell, [&](size_t child, std::optional<Bytes> bytes) {
      const Field& member = type.children[child];
      if (member.name == "metadata") metadata = bytes;
      if (member.name == "value") value = bytes;
      if (member.name != "typed_value") return;
      typed = bytes;
      typed_as = &member.type;
    });
  }

  std::optional<Bytes> metadata;
  std::optional<Bytes> value;
  std::optional<Bytes> typed;
  const Type* typed_as = nullptr;
};

class VariantPrinter {
 public:
  VariantPrinter(Bytes metadata, size_t cell_size, std::string& to)
      : metadata_(metadata), values_left_(2 * cell_size), to_(&to) {
    if ((Unsigned(metadata, 0, 1) & 0x0F) != 1) throw DamagedVariant();
  }

  void PrintParts(const VariantParts& parts) {
    if (parts.typed) return PrintShredded(*parts.typed_as, *parts.typed, parts.value);
    parts.value ? PrintEncoded(*parts.value, 0) : void(*to_ += "null");
  }

 private:
  /// Holds an object's names, each with its value as JSON.
  using Members = std::vector<std::pair<Bytes, std::string>>;

  Bytes NameAt(uint64_t id) const {
    const size_t width = (Unsigned(metadata_, 0, 1) >> 6) + 1;
    const uint64_t count = Unsigned(metadata_, 1, width);
    if (id >= count) throw DamagedVariant();
    const uint64_t begin = Unsigned(metadata_, 1 + (id + 1) * width, width);
    return Slice(metadata_, 1 + (count + 2) * width + begin, Unsigned(metadata_, 1 + (id + 2) * width, width) - begin);
  }

  template <typename Print>
  std::string Printed(const Print& print) {
    std::string text;
    std::string* const outer = std::exchange(to_, &text);
    print();
    to_ = outer;
    return text;
  }

  /// Sorts the members, so that the text does not depend on which were shredded.
  void PrintMembers(Members members) {
    std::ranges::sort(members);
    *to_ += '{';
    for (size_t i = 0; i < members.size(); ++i) {
      if (i > 0) *to_ += ',';
      AppendJsonString(*to_, members[i].first);
      to_->append(":").append(members[i].second);
    }
    *to_ += '}';
  }

  void PrintShredded(const Type& type, Bytes cell, std::optional<Bytes> rest) {
    if (!type.is_nested()) return AppendCellAsJson(type, cell, *to_);
    if (type.id == TypeId::kMap) throw DamagedVariant();
    Members members = rest && type.id == TypeId::kStruct ? MembersOf(*rest, 0) : Members();
    std::string items;
    ForEachChild(type, cell, [&](size_t child, std::optional<Bytes> bytes) {
      const Field& field = type.children[child];
      if (field.type.id != TypeId::kStruct) throw DamagedVariant();
      const VariantParts parts(field.type, bytes.value_or(""));
      std::string text = Printed([&] { PrintParts(parts); });
      if (type.id == TypeId::kList) {
        items.append(items.empty() ? "" : ",").append(text);
      } else if (parts.typed || parts.value) {
        members.emplace_back(field.name, std::move(text));
      }
    });
    type.id == TypeId::kList ? void(to_->append("[").append(items).append("]")) : PrintMembers(std::move(members));
  }

  Members MembersOf(Bytes object, size_t depth) {
    const uint64_t header = Unsigned(object, 0, 1);
    if ((header & 3) != 2) throw DamagedVariant();
    const size_t offset_width = (header >> 2 & 3) + 1;
    const size_t id_width = (header >> 4 & 3) + 1;
    const size_t ids = (header >> 6 & 1) != 0 ? 5 : 2;
    const uint64_t count = Unsigned(object, 1, ids - 1);
    const uint64_t offsets = ids + count * id_width;
    Members members;
    for (uint64_t i = 0; i < count; ++i) {
      const uint64_t at =
          offsets + (count + 1) * offset_width + Unsigned(object, offsets + i * offset_width, offset_width);
      members.emplace_back(NameAt(Unsigned(object, ids + i * id_width, id_width)),
                           Printed([&] { PrintEncoded(Slice(object, at, object.size() - at), depth + 1); }));
    }
    return members;
  }

  void PrintArray(Bytes array, size_t depth) {
    const uint64_t header = Unsigned(array, 0, 1);
    const size_t width = (header >> 2 & 3) + 1;
    const size_t offsets = (header >> 4 & 1) != 0 ? 5 : 2;
    const uint64_t count = Unsigned(array, 1, offsets - 1);
    *to_ += '[';
    for (uint64_t i = 0; i < count; ++i) {
      if (i > 0) *to_ += ',';
      const uint64_t at = offsets + (count + 1) * width + Unsigned(array, offsets + i * width, width);
      PrintEncoded(Slice(array, at, array.size() - at), depth + 1);
    }
    *to_ += ']';
  }

  void PrintPrimitive(uint64_t kind, Bytes payload) {
    const auto fixed = [&](const Type& type) { AppendCellAsJson(type, Slice(payload, 0, type.width), *to_); };
    const auto number = [&](size_t offset, size_t size, int scale) {
      *to_ += Decimal::FromBytes(Slice(payload, offset, size), -scale).ToString();
    };
    static constexpr std::array kWords = {"null", "true", "false"};
    if (kind <= 2) return void(*to_ += kWords.at(kind));
    if (kind <= 6) return number(0, size_t{1} << (kind - 3), 0);
    if (kind >= 8 && kind <= 10) return number(1, size_t{4} << (kind - 8), static_cast<int>(Unsigned(payload, 0, 1)));
    switch (kind) {
      case 7: return fixed(Type::Floating(8));
      case 11: return fixed(Type::Of(TypeId::kDate));
      case 12:
      case 13: return fixed(Type::Temporal(TypeId::kTimestamp, 6, kind == 12));
      case 14: return fixed(Type::Floating(4));
      case 15:
      case 16:
        return AppendCellAsJson(Type::Of(kind == 15 ? TypeId::kBytes : TypeId::kText),
                                Slice(payload, 4, Unsigned(payload, 0, 4)), *to_);
      case 17: return fixed(Type::Temporal(TypeId::kTime, 6));
      case 18:
      case 19: return fixed(Type::Temporal(TypeId::kTimestamp, 9, kind == 18));
      case 20: return fixed(Type::Of(TypeId::kUuid));
      default: throw DamagedVariant();
    }
  }

  void PrintEncoded(Bytes value, size_t depth) {
    // Damaged offsets could name one value very many times.
    if (depth > kDeepestType || values_left_-- == 0) throw DamagedVariant();
    const uint64_t header = Unsigned(value, 0, 1);
    switch (header & 3) {
      case 0: return PrintPrimitive(header >> 2, value.substr(1));
      case 1: return AppendCellAsJson(Type::Of(TypeId::kText), Slice(value, 1, header >> 2), *to_);
      case 2: return PrintMembers(MembersOf(value, depth));
      default: return PrintArray(value, depth);
    }
  }

  Bytes metadata_;
  size_t values_left_;
  std::string* to_;
};

}  // namespace

std::optional<Conversion> ConvertVariant(const Type& stored) {
  if (stored.id != TypeId::kStruct || std::ranges::count(stored.children, "metadata", &Field::name) == 0)
    return std::nullopt;
  return [stored](std::string_view cell, std::string& json) {
    try {
      const VariantParts parts(stored, cell);
      VariantPrinter(parts.metadata.value_or(""), cell.size(), json).PrintParts(parts);
      return true;
    } catch (const DamagedVariant&) {
      return false;
    }
  };
}

}  // namespace tieout
