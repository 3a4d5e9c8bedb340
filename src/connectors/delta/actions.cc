#include "connectors/delta/actions.h"

#include <nlohmann/json.hpp>

#include "base/error.h"
#include "base/text.h"
#include "connectors/formats/parquet/parquet_source.h"
#include "values/cell.h"
#include "values/nested.h"

namespace tieout {
namespace {

using nlohmann::json;

void VisitLines(const File& file, const Context& context, uint64_t& line, const ActionVisitor& visit) {
  constexpr size_t kChunkBytes = 1 << 20;
  if (file.size() == 0) Fail("{}: this part of the Delta log is empty; restore it", file.name());
  std::string text;
  for (uint64_t offset = 0; offset < file.size(); offset += kChunkBytes) {
    context.CheckInterrupt();
    text += file.Read(offset, kChunkBytes).view();
    if (offset + kChunkBytes >= file.size()) text += '\n';
    size_t begin = 0;
    for (size_t end = 0; (end = text.find('\n', begin)) != std::string::npos; begin = end + 1) {
      ++line;
      const std::string_view written = Trim(std::string_view(text).substr(begin, end - begin));
      if (written.empty()) continue;
      const json actions = json::parse(written);
      for (const auto& [kind, action] : actions.get_ref<const json::object_t&>()) {
        if (!action.is_null()) visit(kind, action);
      }
    }
    text.erase(0, begin);
  }
}

/// Converts an action in a checkpoint to JSON. It leaves out the typed copies of statistics and partition values.
json ActionOf(const Type& type, std::string_view cell) {
  json action = json::object();
  ForEachChild(type, cell, [&](size_t child, std::optional<std::string_view> bytes) {
    const Field& member = type.children[child];
    if (!bytes || member.name.ends_with("_parsed")) return;
    std::string text;
    AppendCellAsJson(member.type, bytes, text);
    action[member.name] = json::parse(text);
  });
  return action;
}

void VisitRows(Source& source, const Context& context, const ActionVisitor& visit) {
  for (const char* kind : {"protocol", "metaData", "add", "sidecar"}) {
    const std::optional<int> column = FindColumn(source.fields(), kind);
    if (!column) continue;
    const Type& type = source.fields()[static_cast<size_t>(*column)].type;
    if (type.id != TypeId::kStruct)
      Fail("{}: \"{}\" is no struct, so this is no Delta checkpoint", source.name(), kind);
    for (size_t split = 0; split < source.split_count(); ++split) {
      const std::unique_ptr<BatchReader> reader = source.Read({.split = split, .columns = {*column}});
      while (const std::optional<SourceBatch> batch = reader->Next()) {
        context.CheckInterrupt();
        for (size_t row = 0; row < batch->rows; ++row) {
          if (!batch->columns[0].IsNull(row)) visit(kind, ActionOf(type, batch->columns[0].Cell(row)));
        }
      }
    }
  }
}

}  // namespace

void ForEachAction(const std::shared_ptr<File>& file, Context& context, const ActionVisitor& visit) {
  uint64_t line = 0;
  try {
    file->name().ends_with(".json") ? VisitLines(*file, context, line, visit)
                                    : VisitRows(*OpenParquet(file, context), context, visit);
  } catch (const json::exception& error) {
    // A syntax error quotes the log's text, whose statistics may hold values of masked columns, so it is not shown.
    const std::string_view complaint = error.what();
    const bool is_syntax = dynamic_cast<const json::parse_error*>(&error) != nullptr;
    Fail("{}{}: the Delta log is damaged ({}); restore it, or name an earlier @VERSION", file->name(),
         line > 0 ? fmt::format(":{}", line) : "",
         is_syntax ? "no valid JSON" : complaint.substr(complaint.find(' ') + 1));
  }
  file->CheckUnchanged();
}

}  // namespace tieout
