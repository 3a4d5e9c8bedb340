// Offers the reading options of the option table through the narrower `ReadSetting` interface.

#include <array>
#include <utility>

#include "base/error.h"
#include "tieout/options.h"

namespace tieout {
namespace {

/// `ReadSetting::apply` is a plain function, so one is compiled for each place that the option table may come to have.
constexpr size_t kMostOptions = 128;

void ApplyReadOption(const Option& option, ReadOptions& options, const std::string& flag, const std::string& text) {
  Settings settings;
  settings.tables[kLeft].read = options;
  try {
    option.Apply({{.text = text}}, "left", settings);
  } catch (const Error& error) {
    throw Error(error.message().Spelled([&](OptionName /*name*/) { return flag; }));
  }
  options = settings.tables[kLeft].read;
}

template <size_t... kPlaces>
std::vector<ReadSetting> ListReadSettings(std::index_sequence<kPlaces...> /*places*/) {
  const std::array functions = {+[](ReadOptions& options, const std::string& flag, const std::string& text) {
    ApplyReadOption(Options()[kPlaces], options, flag, text);
  }...};
  std::vector<ReadSetting> settings;
  for (size_t place = 0; place < Options().size(); ++place) {
    const Option& option = Options()[place];
    if (option.group == Option::Group::kReading)
      settings.push_back({option.name, option.placeholder, option.help, functions.at(place)});
  }
  return settings;
}

}  // namespace

std::span<const ReadSetting> ReadSettings() {
  static const std::vector<ReadSetting> kSettings = ListReadSettings(std::make_index_sequence<kMostOptions>());
  return kSettings;
}

}  // namespace tieout
