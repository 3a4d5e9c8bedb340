#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "tieout/job.h"
#include "tieout/result.h"

namespace tieout {

// This header offers what `tieout run`, `history`, `serve`, `init` and `schema` do. Each member of an options struct
// means what the flag of the same name does.

struct SuiteOptions {
  std::vector<std::string> select = {};
  /// This is a length of time, such as "90s" or "5m".
  std::string timeout = {};
  size_t jobs = 0;
  /// This is the path of the history. If it is empty, .tieout/history.db beside the suite is used.
  std::string store = {};
  bool no_store = false;
  bool no_webhook = false;
  ReportPaths reports = {};
  bool require_coverage = false;
  bool server_checks = false;
};

struct SuiteRun {
  /// Whether every check passed, and there was no error.
  bool passed = false;
  /// Each error says why a check could not be run, or why the results could not be stored, written or sent. None of
  /// them stops the rest of the run.
  std::vector<std::string> errors;
  std::vector<std::string> warnings;
  std::string text;
  /// The JSON holds each result with its figures and sample rows.
  std::string json;
};

/// Runs the suite in the file at `path`. Throws `SuiteError` if it cannot be loaded.
SuiteRun RunSuite(const std::string& path, const SuiteOptions& options, Job& job);
/// Loads the suite and lists the checks that would run, as `--dry-run` does. It opens no table.
std::string DescribeSuite(const std::string& path, const std::vector<std::string>& select, TerminalStyle style = {});
/// Does the same for a suite whose variables need not be set, as `--dry-run --no-secrets` does.
std::string DescribeSuiteWithoutSecrets(const std::string& path, const std::vector<std::string>& select,
                                        TerminalStyle style = {});

struct HistoryRequest {
  /// The action is "list", "show", "trend" or "prune".
  std::string action = "list";
  /// The subject is a run's number for "show", and a result's name for "trend".
  std::string subject = {};
  std::string store = ".tieout/history.db";
  std::string suite = {};
  int64_t last = 20;
  std::optional<int64_t> keep = {};
  /// This is an age, such as "90d".
  std::string older_than = {};
  bool as_json = false;
};

/// Lists, shows or prunes the stored runs as requested, and returns the report.
std::string History(const HistoryRequest& request, TerminalStyle style = {});

struct ServerOptions {
  std::string host = "127.0.0.1";
  /// Port 0 takes any port that is free.
  int port = 8642;
  /// Callers must send this as their bearer token. It may not be empty.
  std::string token = {};
  /// The server answers to these host names, besides localhost and IP addresses.
  std::vector<std::string> host_names = {};
  std::string store = {};
};

/// Serves the pages and the REST API until the job is interrupted. `on_ready` is given the port.
void ServeSuite(const std::string& path, const ServerOptions& options, const std::function<void(int port)>& on_ready,
                Job& job);

struct StarterSuite {
  std::string yaml;
  /// Passwords are not written into the YAML. These variables stand for them, and the user has to set them.
  std::vector<std::string> variables;
  size_t checks = 0;
  /// Counts the rules that are commented out until someone approves them.
  size_t rules = 0;
  /// These say what could not be paired or read, and what no rule explains.
  std::vector<std::string> remarks = {};
};

/// Drafts a first suite that compares two folders, files or databases. Paths in it are relative to `suite_path`.
StarterSuite DraftSuite(const std::string& target, const std::string& reference, const std::string& suite_path,
                        Job& job);
/// With `explain`, it compares all rows, and adds the rules that it finds as comments.
StarterSuite DraftSuite(const std::string& target, const std::string& reference, const std::string& suite_path,
                        bool explain, Job& job);
/// Returns the JSON Schema of suites, for editors.
std::string SuiteJsonSchema();

}  // namespace tieout
