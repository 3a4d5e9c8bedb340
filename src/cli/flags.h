#pragma once

#include <functional>
#include <string>
#include <vector>

#include "tieout/options.h"

namespace CLI {  // NOLINT(readability-identifier-naming)
class App;
}  // namespace CLI

namespace tieout {

/// Declares the operands and flags of one command, under headings.
class Flags {
 public:
  using Use = std::function<void(const std::string&)>;

  explicit Flags(CLI::App& command) : command_(&command) {}

  void Heading(std::string heading) { heading_ = std::move(heading); }
  void Operand(const std::string& name, std::string& target, const std::string& help);
  void Switch(const std::string& names, bool& target, const std::string& help);
  void Once(const std::string& names, const std::string& value, const Use& use, const std::string& help);
  /// Declares a flag that takes a text. An empty value is an error, because it most often comes from an unset shell
  /// variable and must not be taken for an absent flag.
  void Text(const std::string& name, const std::string& value, std::string& target, const std::string& help);
  void List(const std::string& names, const std::string& value, std::vector<std::string>& target,
            const std::string& help);

  /// Declares the options of these groups of the option table, each group under its own heading.
  void Groups(std::initializer_list<Option::Group> groups, Settings& settings);

 private:
  void Repeatable(const std::string& names, const std::string& value, const Use& use, const std::string& help);
  void Declare(const Option& option, std::string_view side, Settings& settings);

  CLI::App* command_;
  std::string heading_;
};

}  // namespace tieout
