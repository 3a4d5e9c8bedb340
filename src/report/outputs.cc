#include "report/outputs.h"

#include <filesystem>

#include "base/error.h"

namespace tieout {
namespace {

std::string CanonicalPath(const std::string& path) {
  if (path == "/dev/stdout" || path == "/dev/fd/1") return "-";
  std::error_code error;
  const std::filesystem::path resolved =
      std::filesystem::weakly_canonical(std::filesystem::absolute(path, error), error);
  return path == "-" || error ? path : resolved.string();
}

}  // namespace

bool IsSameFile(const std::string& a, const std::string& b) { return CanonicalPath(a) == CanonicalPath(b); }

Outputs::Outputs(const std::vector<std::string>& inputs) {
  for (const std::string& input : inputs) Protect(input);
}

void Outputs::Protect(const std::string& input) {
  if (input == "-") return;
  path_owners_[CanonicalPath(input)] = "an input";
  // In `shop.sqlite#orders`, the file to protect is the part before the #.
  path_owners_[CanonicalPath(input.substr(0, input.find('#')))] = "an input";
}

OutputFile& Outputs::Open(const Message& option, const std::string& path) {
  const auto [user, is_new] = path_owners_.emplace(CanonicalPath(path), "the target of " + option);
  if (!is_new && path != "/dev/null") Fail("{} {}: that is already {}; name another file", option, path, user->second);
  return files_.emplace_back(path);
}

void Outputs::Add(const Message& option, const std::string& path, Report report) {
  if (!path.empty()) reports_.emplace_back(&Open(option, path), std::move(report));
}

void Outputs::AddDefault(Report report) {
  if (!path_owners_.contains("-")) Add("the report", "-", std::move(report));
}

void Outputs::Commit() {
  for (const auto& [file, report] : reports_) file->Write(report());
  for (OutputFile& file : files_) file.Commit();
}

}  // namespace tieout
