// Binds the option table, and the settings that it fills.

#include <nanobind/stl/pair.h>
#include <nanobind/stl/string_view.h>

#include "bindings.h"
#include "tieout/options.h"

namespace tieout {
namespace {

void Apply(const Option& option, const std::vector<std::pair<std::string, std::string>>& items, const std::string& side,
           Settings& settings) {
  Option::Value value;
  for (const auto& [column, text] : items) value.push_back({column, text});
  option.Apply(value, side, settings);
}

/// The location comes as bytes, because a file's name need not be UTF-8.
void Locate(Settings& settings, size_t side, const nb::bytes& location) {
  settings.tables.at(side).location.assign(location.c_str(), location.size());
}

void BindEnums(nb::module_& module) {
  using enum Option::Type;
  nb::enum_<Option::Type>(module, "Type")
      .value("SWITCH", kSwitch)
      .value("TEXT", kText)
      .value("PATH", kPath)
      .value("TIME_ZONE", kTimeZone)
      .value("COUNT", kCount)
      .value("AMOUNT", kAmount)
      .value("NAMES", kNames)
      .value("TEXTS", kTexts)
      .value("COLUMN_CHOICE", kColumnChoice)
      .value("SETTINGS", kSettings)
      .value("TOLERANCES", kTolerances);
  using enum Option::Group;
  nb::enum_<Option::Group>(module, "Group")
      .value("ROWS", kRows)
      .value("COLUMNS", kColumns)
      .value("DIFFERENCES", kDifferences)
      .value("RESULTS", kResults)
      .value("REPORTS", kReports)
      .value("READING", kReading)
      .value("RESOURCES", kResources)
      .value("ASSERTION", kAssertion)
      .value("SUITE", kSuite);
  nb::enum_<OptionSpelling>(module, "Spelling")
      .value("FLAG", OptionSpelling::kFlags)
      .value("SUITE_KEY", OptionSpelling::kSuiteKeys)
      .value("KEYWORD", OptionSpelling::kPythonKeywords);
}

}  // namespace

void BindOptions(nb::module_& module) {
  BindEnums(module);
  nb::class_<Settings>(module, "Settings")
      .def("__init__", [](Settings* settings) { new (settings) Settings{.diff = {.viewer_samples = 1000}}; })
      .def("locate", Locate)
      .def("set_frame",
           [](Settings& settings, size_t side, const Frame& frame) { settings.tables.at(side).frame = frame; })
      .def("keep_rows", [](Settings& settings) { settings.diff.keep_rows = true; })
      .def("show_progress", [](Settings& settings) { settings.job.show_progress = true; });
  nb::class_<Option>(module, "Option")
      .def_ro("group", &Option::group)
      .def_ro("type", &Option::type)
      .def_ro("placeholder", &Option::placeholder)
      .def_ro("help", &Option::help)
      .def_ro("choices", &Option::choices)
      .def_ro("least", &Option::least)
      .def_ro("most", &Option::most)
      .def_ro("needs_items", &Option::needs_items)
      .def("sides", &Option::SideNames)
      .def("spelled", &Option::Spelled)
      .def("apply", Apply);
  module.def("options", [] { return std::vector(Options().begin(), Options().end()); });
}

}  // namespace tieout
