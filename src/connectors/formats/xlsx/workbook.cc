#include "connectors/formats/xlsx/workbook.h"

#include <algorithm>
#include <filesystem>
#include <map>

#include "base/error.h"
#include "base/text.h"
#include "base/unicode.h"
#include "connectors/formats/xlsx/xml.h"

namespace tieout {
namespace {

/// Lists the parts of the package that one part refers to.
class Relationships final : public XmlHandler {
 public:
  Relationships(const Package& package, const std::filesystem::path& from) : folder_("/" / from.parent_path()) {
    const std::string part = (from.parent_path() / "_rels" / from.filename()).string();
    const std::string listing = part + ".rels";
    if (package.Has(listing)) ReadXml(package, listing, *this);
  }

  /// `kind` is the end of a relationship type's URI. Both overloads return an empty name if there is no such part.
  std::string Find(std::string_view kind) const {
    const auto found = std::ranges::find_if(targets_, [&](const auto& target) { return target.second.kind == kind; });
    return found == targets_.end() ? "" : found->second.part;
  }
  std::string Find(std::string_view kind, const std::string& id) const {
    return Has(id) && targets_.at(id).kind == kind ? targets_.at(id).part : "";
  }
  bool Has(const std::string& id) const { return targets_.contains(id); }

  void Begin(std::string_view /*parent*/, std::string_view element, XmlAttributes attributes) override {
    if (element != "Relationship") return;
    const std::string_view type = attributes["Type"];
    std::string target(attributes["Target"]);
    std::ranges::replace(target, '\\', '/');
    targets_[std::string(attributes["Id"])] = {.kind = std::string(type.substr(type.rfind('/') + 1)),
                                               .part = (folder_ / target).lexically_normal().relative_path().string()};
  }

 private:
  struct Target {
    std::string kind;
    std::string part;
  };

  std::filesystem::path folder_;
  std::map<std::string, Target> targets_;
};

[[noreturn]] void FailNoWorkbook(const Package& package) {
  Fail("{} is a zip archive but no xlsx workbook; unpack it and name the file or folder that holds the table",
       package.name());
}

class WorkbookReader final : public XmlHandler {
 public:
  WorkbookReader(const Package& package, const Relationships& relationships, Workbook& workbook)
      : package_(&package), relationships_(&relationships), workbook_(&workbook) {}

  void Begin(std::string_view parent, std::string_view element, XmlAttributes attributes) override {
    if (parent.empty() && element != "workbook")
      Fail("{} is an Office document but no workbook; copy its table to a sheet, and save that", package_->name());
    if (element == "workbookPr") workbook_->counts_from_1904 = attributes.IsTrue("date1904");
    if (element == "calcPr") workbook_->wants_calculation = attributes.IsTrue("fullCalcOnLoad");
    if (parent != "sheets" || element != "sheet") return;
    Sheet& sheet = workbook_->sheets.emplace_back();
    AppendUnescaped(*package_, attributes["name"], sheet.name);
    sheet.is_visible = attributes["state"].empty() || attributes["state"] == "visible";
    const std::string id(attributes["id"]);
    // A macro module is listed as a sheet that has no id.
    if (!id.empty() && !relationships_->Has(id))
      package_->FailDamaged(fmt::format("the sheet \"{}\" is missing", sheet.name));
    sheet.part = relationships_->Find("worksheet", id);
  }

 private:
  const Package* package_;
  const Relationships* relationships_;
  Workbook* workbook_;
};

}  // namespace

Workbook Workbook::Read(const Package& package) {
  std::string part = Relationships(package, "").Find("officeDocument");
  if (part.empty() && package.Has("xl/workbook.xml")) part = "xl/workbook.xml";
  if (part.empty() && package.Has("mimetype") && package.Has("content.xml"))
    Fail("{} is an OpenDocument file (.ods), which tieout does not read; save it as .xlsx or CSV", package.name());
  if (part.ends_with(".bin"))
    Fail("{} is a binary workbook (.xlsb), which tieout does not read; save it as .xlsx or CSV", package.name());
  if (part.empty()) FailNoWorkbook(package);

  const Relationships relationships(package, part);
  Workbook workbook;
  workbook.strings_part = relationships.Find("sharedStrings");
  workbook.styles_part = relationships.Find("styles");
  WorkbookReader reader(package, relationships, workbook);
  ReadXml(package, part, reader);
  if (workbook.sheets.empty()) package.FailDamaged("it lists no sheets");
  return workbook;
}

const Sheet& Workbook::FindSheet(const std::string& wanted, const std::string& file_name) const {
  auto found = std::ranges::find(sheets, wanted, &Sheet::name);
  if (found == sheets.end()) {
    const auto loosely = [](const std::string& name) { return FoldCase(Trim(name)); };
    found = std::ranges::find(sheets, loosely(wanted), [&](const Sheet& sheet) { return loosely(sheet.name); });
  }
  const std::optional<uint64_t> number = ParseCount(wanted);
  if (found == sheets.end() && number && *number >= 1 && *number <= sheets.size())
    found = sheets.begin() + static_cast<ptrdiff_t>(*number - 1);
  if (found == sheets.end()) {
    std::vector<std::string> names(sheets.size());
    std::ranges::transform(sheets, names.begin(), &Sheet::name);
    Fail("{}: {}: no sheet \"{}\"{}; {}", file_name, "sheet"_option, wanted,
         number ? fmt::format(", and their numbers run from 1 to {}", sheets.size()) : "", Suggest(wanted, names));
  }
  if (found->part.empty())
    Fail("{}: the sheet \"{}\" is a chart or the like, without cells; name another with {}", file_name, found->name,
         "sheet"_option);
  return *found;
}

}  // namespace tieout
