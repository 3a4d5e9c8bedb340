#pragma once

#include <memory>
#include <string>

#include "base/context.h"
#include "base/file.h"
#include "source/source.h"

namespace tieout {

/// Opens an Avro container as a table. A split is a run of its blocks.
std::unique_ptr<Source> OpenAvro(std::shared_ptr<File> file, Context& context);

/// Returns a value of an Avro container's metadata, or "" if it has none of that name.
std::string AvroProperty(const std::shared_ptr<File>& file, const std::string& name, Context& context);

}  // namespace tieout
