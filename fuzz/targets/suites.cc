// An input is a suite, a file that it may include, and its .env. The suite is loaded, and never run.

#include "checks/suite.h"
#include "checks/yaml_file.h"
#include "support/input.h"
#include "support/scratch_folder.h"
#include "support/target.h"

namespace tieout::fuzz {
namespace {

/// Returns whether the suite may include a file outside its folder, once escapes, aliases and variables are resolved. A
/// pattern without a slash matches only the folder's own files.
bool IncludesFromOutside(const std::string& path) {
  Problems problems;
  Variables variables;
  variables.ReadFile(".env", problems);
  const Node root = ReadYaml(path, ReadTextFile(path), variables, problems);
  return std::ranges::any_of(root["includes"].texts(),
                             [](const std::string& pattern) { return pattern.find('/') != std::string::npos; });
}

}  // namespace

void Suites(std::string_view input) {
  const ScratchFolder folder;
  std::vector<std::string> names;
  for (const char* name : {"suite.yaml", "more.yaml", ".env"}) {
    if (names.empty() || !input.empty()) folder.Write(names.emplace_back(name), TakeFile(input));
  }
  if (std::ranges::none_of(names, IncludesFromOutside)) Suite::Load("suite.yaml").Select({});
}

}  // namespace tieout::fuzz
