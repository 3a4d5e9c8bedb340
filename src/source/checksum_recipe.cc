#include "source/checksum_recipe.h"

#include "values/mixed.h"

namespace tieout {

std::optional<Spelling> SpellingOf(const Type& type) {
  switch (type.id) {
    case TypeId::kBoolean:
    case TypeId::kInteger:
    case TypeId::kUnsigned:
    case TypeId::kDecimal: return Spelling::kNumber;
    case TypeId::kFloat: return Spelling::kFloat;
    case TypeId::kDate: return Spelling::kDate;
    case TypeId::kTimestamp: return Spelling::kTimestamp;
    case TypeId::kTime: return Spelling::kTime;
    case TypeId::kUuid:
    case TypeId::kText: return Spelling::kText;
    case TypeId::kJson: return IsMixed(type) ? std::nullopt : std::optional(Spelling::kText);
    case TypeId::kBytes: return Spelling::kBytes;
    case TypeId::kInterval:
    case TypeId::kList: return Spelling::kNative;
    default: return std::nullopt;
  }
}

}  // namespace tieout
