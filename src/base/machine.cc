#include "base/machine.h"

#include <sched.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <string>
#include <thread>
#include <vector>

#include "base/text.h"

namespace tieout {
namespace {

/// Returns the folders of this process's control groups for `controller`, and of their ancestors, whose limits also
/// apply. Each ends in a slash. They are strings because joining a `std::filesystem::path` can crash when memory runs
/// out.
std::vector<std::string> ControlGroups(const std::string& controller) {
  std::vector<std::string> folders;
  std::ifstream memberships("/proc/self/cgroup");
  for (std::string line; std::getline(memberships, line);) {
    const std::vector<std::string> parts = Split(line, ':');
    if (parts.size() < 3) continue;
    const std::vector<std::string> controllers = Split(parts[1], ',');
    if (!controllers.empty() && std::ranges::find(controllers, controller) == controllers.end()) continue;
    folders.push_back("/sys/fs/cgroup/" + parts[1] + '/');
    for (const std::string& step : Split(parts[2], '/')) {
      if (!step.empty()) folders.push_back(folders.back() + step + '/');
    }
  }
  return folders;
}

/// Returns the numbers at the start of a file. It stops at "max" and -1, which both mean no limit.
std::vector<uint64_t> NumbersIn(const std::string& path) {
  std::vector<uint64_t> numbers;
  std::ifstream file(path);
  for (std::string word; file >> word;) {
    const std::optional<uint64_t> number = ParseCount(word);
    if (!number) break;
    numbers.push_back(*number);
  }
  return numbers;
}

}  // namespace

size_t UsableCores() {
  cpu_set_t allowed;
  size_t cores = sched_getaffinity(0, sizeof(allowed), &allowed) == 0 ? static_cast<size_t>(CPU_COUNT(&allowed))
                                                                      : std::thread::hardware_concurrency();
  for (const std::string& group : ControlGroups("cpu")) {
    std::vector<uint64_t> quota_and_period = NumbersIn(group + "cpu.max");
    for (const char* version_one : {"cpu.cfs_quota_us", "cpu.cfs_period_us"}) {
      for (const uint64_t number : NumbersIn(group + version_one)) quota_and_period.push_back(number);
    }
    if (quota_and_period.size() == 2 && quota_and_period[1] > 0) {
      cores = std::min<size_t>(cores, (quota_and_period[0] + quota_and_period[1] - 1) / quota_and_period[1]);
    }
  }
  return std::max<size_t>(cores, 1);
}

uint64_t UsableMemory() {
  auto bytes = static_cast<uint64_t>(sysconf(_SC_PHYS_PAGES)) * static_cast<uint64_t>(sysconf(_SC_PAGESIZE));
  for (const std::string& group : ControlGroups("memory")) {
    for (const char* name : {"memory.max", "memory.limit_in_bytes"}) {
      for (const uint64_t limit : NumbersIn(group + name)) bytes = std::min(bytes, limit);
    }
  }
  return bytes;
}

uint64_t PeakResidentBytes() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return static_cast<uint64_t>(usage.ru_maxrss) * 1024;
}

}  // namespace tieout
