#include "base/tuning.h"

#include <algorithm>
#include <functional>
#include <map>
#include <vector>

#include "base/error.h"
#include "base/text.h"

namespace tieout {
namespace {

using Setter = std::function<bool(const std::string&)>;

template <typename Number>
Setter SetNumber(Number& target, uint64_t least, uint64_t most) {
  return [&target, least, most](const std::string& text) {
    const std::optional<uint64_t> number = ParseCount(text);
    if (!number || *number < least || *number > most) return false;
    target = static_cast<Number>(*number);
    return true;
  };
}

template <typename Flag>
Setter SetFlag(Flag& target) {
  return [&target](const std::string& text) {
    target = text == "on";
    return text == "on" || text == "off";
  };
}

}  // namespace

Tuning Tuning::Parse(std::string_view text) {
  Tuning tuning;
  const std::map<std::string, Setter> setters = {
      {"batch_rows", SetNumber(tuning.batch_rows, 1, 1 << 20)},
      {"split_size", SetNumber(tuning.split_size, 1, 1 << 30)},
      {"hash_bits", SetNumber(tuning.hash_bits, 0, 64)},
      {"slow_fetch_seconds", SetNumber(tuning.slow_fetch_seconds, 0, 3600)},
      {"simd", [&](const std::string& name) { return !(tuning.simd = name).empty(); }},
      {"spill", SetFlag(tuning.spill)},
      {"same_bytes", SetFlag(tuning.same_bytes)},
      {"page_kernels", SetFlag(tuning.page_kernels)},
      {"lock_step", SetFlag(tuning.lock_step)},
      {"raw_records", SetFlag(tuning.raw_records)},
      {"fingerprints", SetFlag(tuning.fingerprints)},
      {"streaming_join", SetFlag(tuning.streaming_join)},
      {"carry", SetFlag(tuning.carry)},
  };
  for (const std::string& setting : Split(text, ',')) {
    const std::string name = setting.substr(0, setting.find('='));
    const auto setter = setters.find(name);
    if (setter == setters.end()) {
      std::vector<std::string> names;
      names.reserve(setters.size());
      for (const auto& entry : setters) names.push_back(entry.first);
      Fail("TIEOUT_TUNING: no switch \"{}\"; {}", name, Suggest(name, names));
    }
    if (!setter->second(setting.substr(std::min(setting.size(), name.size() + 1)))) {
      Fail("TIEOUT_TUNING: bad value in \"{}\"; see docs/testing.md", setting);
    }
  }
  return tuning;
}

}  // namespace tieout
