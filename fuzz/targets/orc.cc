// An input is a byte that says which follows: a whole file, or the message that the ORC library makes of its tail.

#include "base/error.h"
#include "connectors/formats/arrow/orc_depth.h"
#include "connectors/formats/arrow/orc_footer.h"
#include "connectors/storage/arrow_status.h"
#include "support/input.h"
#include "support/memory_file.h"
#include "support/target.h"

namespace tieout::fuzz {

void Orc(std::string_view input) {
  try {
    if (TakeByte(input) % 2 == 0) {
      OrcTypeDepth(MemoryFile(input));
      return;
    }
    const OrcFooter footer(input);
    const Type list = Type::Nested(TypeId::kList, {{.name = "element", .type = Type::Integer(64)}});
    for (const Type& type : {Type::Integer(64), Type::Of(TypeId::kText), list})
      Require(footer.TrueType(0, type).is_nested() == type.is_nested(), "a type keeps its shape");
  } catch (const ArrowFailure& failure) {
    Fail("{}", failure.what());
  }
}

}  // namespace tieout::fuzz
