#pragma once

#include <string>
#include <vector>

#include "cli/command.h"

namespace tieout {

// The help, the shell completions and the manual page are made from what this header declares.

inline constexpr const char* kPurpose = "Tells whether two tables agree, and if not, where and why.";
inline constexpr const char* kExitStatuses = "0 same or passed, 1 different or failed, 2 trouble, 130 interrupted.";
inline constexpr const char* kExamples = R"(  tieout diff old.csv new.parquet -k id
  tieout diff old.parquet new.parquet -k id --tolerance price=0.01 --by region
  tieout diff a.csv b.csv -k auto --where "day >= '2024-01-01'" --export rows.csv
  tieout diff 'postgresql://me@db/shop#orders' lake/orders -k auto
  tieout assert actual.parquet expected.csv --max-diffs 10
  tieout init old_folder new_folder && tieout run tieout.yaml
  tieout run tieout.yaml --select 'orders*' --html sign-off.html
  tieout dbt --state prod-artifacts --markdown comment.md
  tieout history trend rows_orders --last 10
  tieout serve tieout.yaml --port 8080
)";

struct FlagUsage {
  /// The names include their dashes, and the long one comes last.
  std::vector<std::string> names;
  /// This is the placeholder, such as "PATH". It is empty for a switch, and in brackets if the value is optional.
  std::string value;
  /// The heading is empty for a flag that the help leaves out.
  std::string heading;
  std::string help;

  bool needs_value() const { return !value.empty() && value != "[=COLS]"; }
};

struct CommandUsage {
  Command::Summary summary;
  std::vector<FlagUsage> operands = {};
  std::vector<FlagUsage> flags = {};
};

/// Returns the operands and flags that each command declares.
std::vector<CommandUsage> DescribeCommands();

}  // namespace tieout
