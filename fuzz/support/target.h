#pragma once

#include <string_view>

namespace tieout::fuzz {

/// A fuzz target takes any bytes. It may throw an `Error`; any other exception is a fault.
using Target = void (*)(std::string_view input);

// A new target needs a file in targets/, a line here, and entries in `TargetNamed` and in seeds/.
void Accepted(std::string_view input);
void Avro(std::string_view input);
void Csv(std::string_view input);
void Delta(std::string_view input);
void Dialects(std::string_view input);
void Expressions(std::string_view input);
void Iceberg(std::string_view input);
void Json(std::string_view input);
void Mysql(std::string_view input);
void Orc(std::string_view input);
void Parquet(std::string_view input);
void Postgres(std::string_view input);
void Suites(std::string_view input);
void Values(std::string_view input);
void Xlsx(std::string_view input);

/// Returns the target with this name, or ends the process if there is none.
Target TargetNamed(std::string_view name);

/// Aborts unless the property holds. It does not throw, since a handler in the code under test could hide the finding.
void Require(bool holds, const char* property);

}  // namespace tieout::fuzz
