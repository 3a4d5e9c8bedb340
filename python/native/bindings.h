#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

namespace tieout {

namespace nb = nanobind;

/// Releases the GIL during a call that does real work. Such a call must touch no Python object.
using WithoutGil = nb::call_guard<nb::gil_scoped_release>;

void BindFrames(nb::module_& module);
void BindOptions(nb::module_& module);
void BindPartitions(nb::module_& module);

}  // namespace tieout
