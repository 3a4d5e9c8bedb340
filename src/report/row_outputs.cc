#include "report/row_outputs.h"

#include <filesystem>

#include "base/error.h"
#include "report/exporter.h"

namespace tieout {
namespace {

ByteSink SinkTo(OutputFile& file) {
  return [&file](std::string_view bytes) { file.Write(bytes); };
}

void OpenAcceptedRows(DiffSpec& spec, Outputs& outputs, Context& context) {
  std::error_code error;
  const bool is_rewritten =
      !spec.accepted.empty() && spec.accepted != "-" && IsSameFile(spec.accepted, spec.write_accepted);
  // A file that cannot be looked at is opened, and so fails. Taking it for missing would replace what it accepts.
  if (!spec.accepted.empty() && (spec.accepted == "-" || std::filesystem::exists(spec.accepted, error) || error)) {
    spec.accepted_files.push_back(OpenFile(spec.accepted, context));
    if (!is_rewritten) outputs.Protect(spec.accepted);
  } else if (!spec.accepted.empty() && !is_rewritten && !spec.shares_all_rules) {
    Fail("{} {}: no such file; check the path, or make the file with {}", "accepted"_option, spec.accepted,
         "write-accepted"_option);
  }
  if (spec.write_accepted.empty()) return;
  spec.accepted_sink = SinkTo(outputs.Open("write-accepted"_option, spec.write_accepted));
  if (!is_rewritten && !IsSameFile(spec.write_accepted, "-") &&
      std::filesystem::is_regular_file(spec.write_accepted, error))
    spec.replaced_accepted_file = OpenFile(spec.write_accepted, context);
}

void OpenScript(DiffSpec& spec, Outputs& outputs) {
  if (!spec.sql.empty()) spec.script_sink = SinkTo(outputs.Open("sql"_option, spec.sql));
  // In a check, these also say how the server writes a script for download.
  if (spec.script_sink || spec.is_from_suite || (spec.sql_table + spec.sql_dialect + spec.sql_fixes).empty()) return;
  Fail("{} says how a repair is written; add {} FILE",
       !spec.sql_table.empty() ? "sql-table"_option
                               : (spec.sql_fixes.empty() ? "sql-dialect"_option : "sql-fixes"_option),
       "sql"_option);
}

}  // namespace

RowOutputs::RowOutputs(DiffSpec& spec, Outputs& outputs, Context& context) {
  for (const std::string& path : {spec.export_rows, spec.export_cells, spec.sql, spec.write_accepted}) {
    // If the folder cannot be made, opening the file says why.
    std::error_code ignored;
    if (spec.is_from_suite) std::filesystem::create_directories(std::filesystem::path(path).parent_path(), ignored);
  }
  FailingAs<OptionError>([&] {
    OpenAcceptedRows(spec, outputs, context);
    OpenExports(spec, outputs);
    OpenScript(spec, outputs);
  });
}

void RowOutputs::Add(std::unique_ptr<RowObserver> observer) {
  observers_.push_back(owned_.emplace_back(std::move(observer)).get());
}

void RowOutputs::OpenExports(const DiffSpec& spec, Outputs& outputs) {
  // A check of many tables goes on without a key where it finds none.
  if (!spec.export_cells.empty() && spec.key.empty() && !spec.by_position && !spec.is_from_suite)
    Fail("{} needs rows paired to have changed cells; give {} or {}, or use {}", "export-cells"_option, "key"_option,
         "by-position"_option, "export"_option);
  for (const bool by_cell : {false, true}) {
    const Message option = by_cell ? "export-cells"_option : "export"_option;
    const std::string& path = by_cell ? spec.export_cells : spec.export_rows;
    if (path.empty()) continue;
    const ExportOptions how{
        .format = ExportOptions::FormatOf(option, path), .by_cell = by_cell, .raw = spec.export_raw};
    Add(MakeExporter(outputs.Open(option, path), how));
  }
  if (spec.export_raw && owned_.empty() && !spec.is_from_suite)
    Fail("{} changes how rows are exported; add {} FILE", "export-raw"_option, "export"_option);
}

std::vector<std::string> InputsOf(const DiffSpec& spec) {
  std::vector<std::string> inputs;
  for (const Table& table : spec.sides) {
    if (!table.frame) inputs.push_back(table.location);
  }
  return inputs;
}

}  // namespace tieout
