#include "support/target.h"

#include <cstdio>
#include <cstdlib>

namespace tieout::fuzz {

Target TargetNamed(std::string_view name) {
  if (name == "accepted") return Accepted;
  if (name == "avro") return Avro;
  if (name == "csv") return Csv;
  if (name == "delta") return Delta;
  if (name == "dialects") return Dialects;
  if (name == "expressions") return Expressions;
  if (name == "iceberg") return Iceberg;
  if (name == "json") return Json;
  if (name == "mysql") return Mysql;
  if (name == "orc") return Orc;
  if (name == "parquet") return Parquet;
  if (name == "postgres") return Postgres;
  if (name == "suites") return Suites;
  if (name == "values") return Values;
  if (name == "xlsx") return Xlsx;
  std::fprintf(stderr, "no target \"%.*s\"; name one of fuzz/targets\n", static_cast<int>(name.size()), name.data());
  std::exit(2);
}

void Require(bool holds, const char* property) {
  if (holds) return;
  std::fprintf(stderr, "this does not hold: %s\n", property);
  std::abort();
}

}  // namespace tieout::fuzz
