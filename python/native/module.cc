// The module tieout._native binds the C++ API as it is. All that makes it feel like Python is written in Python.

#include "bindings.h"
#include "tieout/options.h"
#include "tieout/tieout.h"

namespace tieout {
namespace {

/// Converts text to a Python string. Bytes that are not UTF-8 are escaped, because a message may quote a file's name or
/// a cell that holds some.
nb::str Decode(const std::string& text) {
  return nb::steal<nb::str>(
      PyUnicode_DecodeUTF8(text.data(), static_cast<Py_ssize_t>(text.size()), "backslashreplace"));
}

void Raise(const char* kind, const std::exception& error) {
  const nb::object type = nb::module_::import_("tieout._errors").attr(kind);
  PyErr_SetObject(type.ptr(), Decode(Explain(error, OptionSpelling::kPythonKeywords)).ptr());
}

void Translate(const std::exception_ptr& thrown, void* /*payload*/) {
  try {
    std::rethrow_exception(thrown);
  } catch (const OptionError& error) {
    Raise("OptionError", error);
  } catch (const SuiteError& error) {
    Raise("SuiteError", error);
  } catch (const Error& error) {
    Raise("Error", error);
  } catch (const Interrupted&) {
    PyErr_SetNone(PyExc_KeyboardInterrupt);
  } catch (const std::bad_alloc&) {
    PyErr_SetString(PyExc_MemoryError, "out of memory; lower memory_limit or threads");
  } catch (const std::exception& error) {
    Raise("InternalError", error);
  }
}

std::vector<nb::str> DecodeAll(const std::vector<std::string>& texts) {
  std::vector<nb::str> decoded;
  decoded.reserve(texts.size());
  for (const std::string& text : texts) decoded.push_back(Decode(text));
  return decoded;
}

void BindJobs(nb::module_& module) {
  nb::class_<Job>(module, "Job")
      .def("__init__", [](Job* job, const Settings& settings) { new (job) Job(settings.job); })
      .def("interrupt", &Job::Interrupt)
      .def("statistics", &Job::Statistics);
}

void BindDiffs(nb::module_& module) {
  nb::class_<Result>(module, "Result")
      .def("differences", &Result::differences, WithoutGil())
      .def("typed_differences", &Result::TypedDifferences, WithoutGil())
      .def("text", [](const Result& result, size_t width, bool colour) { return result.Text({width, colour}); })
      .def("json", &Result::Json, WithoutGil())
      .def("html", &Result::Html, WithoutGil())
      .def("markdown", &Result::Markdown)
      .def("junit", &Result::Junit);
  module.def(
      "diff", [](const Settings& given, Job& job) { return Diff(given.tables[0], given.tables[1], given.diff, job); },
      WithoutGil());
  module.def(
      "table_diff",
      [](const Settings& given, Job& job) {
        return table_diff(given.tables[0], given.tables[1], given.assertion, job);
      },
      WithoutGil());
}

void BindSuites(nb::module_& module) {
  nb::class_<SuiteRun>(module, "SuiteRun")
      .def_ro("passed", &SuiteRun::passed)
      .def_prop_ro("errors", [](const SuiteRun& run) { return DecodeAll(run.errors); })
      .def_prop_ro("warnings", [](const SuiteRun& run) { return DecodeAll(run.warnings); })
      .def_ro("text", &SuiteRun::text)
      .def_ro("json", &SuiteRun::json);
  module.def(
      "run_suite",
      [](const std::string& path, const Settings& given, Job& job) { return RunSuite(path, given.suite, job); },
      WithoutGil());
}

}  // namespace
}  // namespace tieout

NB_MODULE(_native, module) {  // NOLINT(performance-unnecessary-value-param)
  // An interrupted job may still be winding down when Python exits.
  nanobind::set_leak_warnings(false);
  nanobind::register_exception_translator(tieout::Translate);
  module.attr("version") = tieout::Version();
  tieout::BindOptions(module);
  tieout::BindJobs(module);
  tieout::BindFrames(module);
  tieout::BindDiffs(module);
  tieout::BindSuites(module);
  tieout::BindPartitions(module);
}
