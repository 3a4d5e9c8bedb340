#include "connectors/formats/arrow/orc_footer.h"

#include <algorithm>
#include <string>
#include <utility>

#include "connectors/formats/arrow/cell_rewriting.h"
#include "connectors/formats/arrow/julian_calendar.h"
#include "connectors/formats/arrow/orc_messages.h"
#include "connectors/storage/arrow_status.h"

namespace tieout {
namespace {

using namespace orc_messages;

// These numbers come from orc_proto.proto.
enum Kind : uint8_t { kLong = 4, kDecimal = 14, kDate = 15, kChar = 17 };
enum Calendar : uint8_t { kUnknown = 0, kJulianGregorian = 1 };
constexpr uint64_t kJavaWriter = 0;

}  // namespace

OrcFooter::OrcFooter(std::string_view tail) {
  uint64_t writer = kJavaWriter;
  uint64_t calendar = kUnknown;
  ForEachMember(tail, [&](uint64_t part, uint64_t /*number*/, std::string_view footer) {
    if (part != kFooter) return;
    ForEachMember(footer, [&](uint64_t member, uint64_t number, std::string_view bytes) {
      if (member == kTypes) nodes_.push_back(ParseNode(bytes));
      if (member == kWriter) writer = number;
      if (member == kCalendar) calendar = number;
    });
  });
  if (nodes_.empty()) FailFooter();
  has_julian_dates_ = calendar == kJulianGregorian || (calendar == kUnknown && writer == kJavaWriter);
}

OrcFooter::Node OrcFooter::ParseNode(std::string_view message) {
  Node node;
  ForEachMember(message, [&](uint64_t member, uint64_t number, std::string_view bytes) {
    if (member == kKind) node.kind = number;
    if (member == kPrecision) node.precision = number;
    if (member == kAttributes && bytes.find("spark.sql.catalyst.type") != std::string_view::npos)
      node.is_spark_timestamp = bytes.ends_with("timestamp_ntz");
    while (member == kSubtypes && !bytes.empty()) node.children.push_back(TakeVarint(bytes));
  });
  return node;
}

const OrcFooter::Node& OrcFooter::ChildOf(const Node& node, size_t child) const {
  if (child >= node.children.size() || node.children[child] >= nodes_.size()) FailFooter();
  return nodes_[node.children[child]];
}

Type OrcFooter::TrueType(int column, Type type) const {
  Retype(ChildOf(nodes_[0], static_cast<size_t>(column)), type);
  return type;
}

void OrcFooter::Retype(const Node& node, Type& type) const {
  if (node.kind == kDecimal && node.precision == 0)
    throw ArrowFailure("it has decimals without a scale, as Hive 0.11 wrote them, which would be rounded");
  if (node.kind == kLong && node.is_spark_timestamp) type = Type::Temporal(TypeId::kTimestamp, 6);
  for (size_t i = 0; i < type.children.size(); ++i) Retype(ChildOf(node, i), type.children[i].type);
}

bool OrcFooter::NeedsMending(const Node& node) const {
  return node.kind == kChar || (node.kind == kDate && has_julian_dates_) ||
         std::ranges::any_of(node.children, [&](size_t child) { return NeedsMending(nodes_.at(child)); });
}

void OrcFooter::Mend(int column, const Type& type, Column& cells) const {
  const Node& node = ChildOf(nodes_[0], static_cast<size_t>(column));
  if (!NeedsMending(node)) return;
  cells = RewriteCells(cells, [&](std::string_view cell, std::string& to) { AppendMended(node, type, cell, to); });
}

void OrcFooter::AppendMended(const Node& node, const Type& type, std::string_view cell, std::string& to) const {
  if (type.is_nested()) {
    RewriteChildren(type, cell, to, [&](size_t child, std::string_view bytes, std::string& mended) {
      AppendMended(ChildOf(node, child), type.children[child].type, bytes, mended);
    });
  } else if (node.kind == kDate && has_julian_dates_) {
    AppendRaw(to, static_cast<int32_t>(FromJulian(Load<int32_t>(cell.data()))));
  } else {
    to += node.kind == kChar ? cell.substr(0, cell.find_last_not_of(' ') + 1) : cell;
  }
}

}  // namespace tieout
