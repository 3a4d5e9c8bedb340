// This file holds all that needs CLI11.

#include "cli/flags.h"

#include <CLI/CLI.hpp>

#include "base/error.h"
#include "base/output_file.h"
#include "base/text.h"
#include "cli/command.h"
#include "cli/flag_values.h"
#include "cli/usage.h"

namespace tieout {
namespace {

void RefuseLeftovers(const CLI::App& app, const CLI::App& parsed, const Command::Summary& command) {
  std::vector<std::string> leftovers = app.remaining(true);
  std::erase(leftovers, "--");
  std::vector<std::string> known;
  for (const CLI::Option* option : parsed.get_options()) {
    for (const std::string& name : option->get_lnames()) known.push_back("--" + name);
  }
  for (const std::string& word : leftovers) {
    if (!word.starts_with('-') || word == "-") continue;
    const std::string flag = word.substr(0, word.find('='));
    const std::string hint = Suggest(flag, known);
    Fail("tieout {0} has no flag {1}; {2}", command.name, flag,
         hint.ends_with('?') ? hint : "tieout " + command.name + " --help lists them");
  }
  if (!leftovers.empty()) {
    Fail("tieout {} takes {}, and \"{}\" is one too many; {}", command.name,
         command.operands.empty() ? "nothing" : command.operands, leftovers[0], command.advice_on_extra);
  }
}

[[noreturn]] void FailWithoutCommand(const CLI::App& app) {
  std::vector<std::string> names;
  for (const CLI::App* command : app.get_subcommands({})) names.push_back(command->get_name());
  std::vector<std::string> words = app.remaining(true);
  std::erase(words, "--");
  if (words.empty()) Fail("give a command, as in: tieout diff old.csv new.csv -k id (tieout --help says more)");
  Fail("no command \"{}\"; {}", words[0], Suggest(words[0], names));
}

std::string NotEmpty(const std::string& text, const std::string& flag, std::string_view placeholder) {
  if (text.empty()) Fail("{} is empty; give it {}, or leave it out", flag, placeholder);
  return text;
}

std::vector<std::string> ParseNames(const std::string& text, const std::string& flag, std::string_view placeholder) {
  if (text.empty())
    Fail("{} names {}; give some, or leave it out", flag, placeholder == "COLS" ? "no column" : "nothing");
  return ParseList(text);
}

/// Parses the text that follows one use of an option's flag.
Option::Value ParseValue(const Option& option, const std::string& flag, const std::string& text) {
  using enum Option::Type;
  if (option.type == kSettings) return {ParseSetting(flag, text, option.placeholder)};
  if (option.type == kTolerances) return {ParseTolerance(flag, text)};
  if (option.type == kNames || option.type == kColumnChoice) {
    // The engine has a better message for an empty list of fixed words.
    const bool may_be_empty = option.type == kColumnChoice || !option.choices.empty();
    Option::Value names;
    for (const std::string& name : may_be_empty ? ParseList(text) : ParseNames(text, flag, option.placeholder))
      names.push_back({.text = name});
    return names;
  }
  const bool may_be_empty = option.group == Option::Group::kReading || option.type == kCount;
  return {{.text = may_be_empty ? text : NotEmpty(text, flag, option.placeholder)}};
}

std::string HeadingOf(Option::Group group) {
  using enum Option::Group;
  switch (group) {
    case kRows: return "Rows";
    case kColumns: return "Columns";
    case kDifferences: return "What counts as a difference";
    case kResults:
    case kReports: return "Results (a PATH of - replaces the report on stdout)";
    case kReading: return "Reading (each also as --left-… and --right-…)";
    case kResources: return "Resources";
    case kAssertion: return "Comparison";
    case kSuite: break;
  }
  return "Checks";
}

/// Returns the end of the help for a command, or for all if the name is empty.
std::string Footer(const std::string& command) {
  std::vector<std::string> examples = Split(kExamples, '\n');
  std::erase_if(examples, [&](const std::string& line) { return !line.starts_with("  tieout " + command); });
  return examples.empty() ? "" : fmt::format("Examples:\n{}\n\nExit status: {}\n", Join(examples, "\n"), kExitStatuses);
}

}  // namespace

void Flags::Operand(const std::string& name, std::string& target, const std::string& help) {
  command_->add_option(name, target, help)->option_text(" ");
}

void Flags::Switch(const std::string& names, bool& target, const std::string& help) {
  command_->add_flag(names, target, help)->group(heading_);
}

void Flags::Once(const std::string& names, const std::string& value, const Use& use, const std::string& help) {
  command_->add_option_function<std::string>(names, use, help)->option_text(value)->group(heading_);
}

void Flags::Repeatable(const std::string& names, const std::string& value, const Use& use, const std::string& help) {
  command_->add_option_function<std::string>(names, use, help)->option_text(value)->group(heading_)->trigger_on_parse();
}

void Flags::Text(const std::string& name, const std::string& value, std::string& target, const std::string& help) {
  Once(name, value, [=, &target](const std::string& text) { target = NotEmpty(text, name, value); }, help);
}

void Flags::List(const std::string& names, const std::string& value, std::vector<std::string>& target,
                 const std::string& help) {
  const Use use = [=, &target](const std::string& text) {
    std::ranges::move(ParseNames(text, names, value), std::back_inserter(target));
  };
  Repeatable(names, value, use, help);
}

void Flags::Groups(std::initializer_list<Option::Group> groups, Settings& settings) {
  for (const Option::Group group : groups) {
    Heading(HeadingOf(group));
    for (const Option& option : Options()) {
      if (option.group != group || option.sides == Option::Sides::kBothOrOne) continue;
      for (const std::string_view side : option.SideNames()) Declare(option, side, settings);
    }
    // Flags are applied in the order of their declaration, so those for one side come last and win.
    for (const std::string_view side : {"", "left", "right"}) {
      for (const Option& option : Options()) {
        if (option.group == group && option.sides == Option::Sides::kBothOrOne) Declare(option, side, settings);
      }
    }
  }
}

void Flags::Declare(const Option& option, std::string_view side, Settings& settings) {
  using enum Option::Type;
  const std::string flag = option.Spelled(OptionSpelling::kFlags, side);
  const std::string names = option.short_flag != 0 ? fmt::format("-{},{}", option.short_flag, flag) : flag;
  const std::string help(option.help);
  const std::string value(option.placeholder);
  const Use use = [=, &option, &settings](const std::string& text) {
    option.Apply(ParseValue(option, flag, text), side, settings);
  };
  // CLI11 leaves a flag without a heading out of the help.
  const std::string heading = option.sides == Option::Sides::kBothOrOne && !side.empty() ? "" : heading_;
  if (option.type == kSwitch) {
    command_->add_flag_callback(
                names, [=, &option, &settings] { option.Apply({}, side, settings); }, help)
        ->group(heading);
  } else if (option.type == kColumnChoice) {
    command_->add_flag(names + "{*}", help)->option_text(value)->group(heading)->each(use);
  } else if (option.sides == Option::Sides::kBothOrOne) {
    const auto use_each = [use](const CLI::results_t& texts) {
      std::ranges::for_each(texts, use);
      return true;
    };
    command_->add_option(names, use_each, help)->take_all()->option_text(value)->group(heading);
  } else if (option.type >= kNames && option.choices.empty()) {
    Repeatable(names, value, use, help);
  } else {
    Once(names, value, use, help);
  }
}

std::vector<CommandUsage> DescribeCommands() {
  std::vector<CommandUsage> described;
  for (const std::unique_ptr<Command>& command : MakeCommands()) {
    CLI::App app;
    Flags flags(app);
    command->Declare(flags);
    CommandUsage& usage = described.emplace_back(command->summary());
    for (const CLI::Option* option : app.get_options()) {
      if (option == app.get_help_ptr()) continue;
      FlagUsage flag{.names = {},
                     .value = option->get_option_text(),
                     .heading = option->get_group(),
                     .help = option->get_description()};
      for (const std::string& name : option->get_snames()) flag.names.push_back("-" + name);
      for (const std::string& name : option->get_lnames()) flag.names.push_back("--" + name);
      if (option->get_positional()) flag.names = {option->get_name()};
      (option->get_positional() ? usage.operands : usage.flags).push_back(std::move(flag));
    }
  }
  return described;
}

Command* ParseCommandLine(const std::vector<std::unique_ptr<Command>>& commands, int argc, const char* const* argv) {
  CLI::App app(kPurpose, "tieout");
  app.allow_extras()->require_subcommand(0, 1)->footer(Footer(""));
  app.get_formatter()->column_width(38);
  app.get_formatter()->right_column_width(80);
  app.get_formatter()->enable_footer_formatting(false);
  app.get_formatter()->enable_default_flag_values(false);
  app.set_version_flag(
      "--version", [] { return fmt::format("tieout {}\nSIMD kernels: {}\n", Version(), SimdKernelNames()); },
      "Print the version");

  for (const std::unique_ptr<Command>& command : commands) {
    const Command::Summary& summary = command->summary();
    CLI::App& subcommand = *app.add_subcommand(summary.name, summary.help);
    // Declaring the flags of every command would take milliseconds of each start.
    if (std::find(argv, argv + argc, summary.name) == argv + argc) continue;
    subcommand.usage(fmt::format("tieout {} {} [FLAGS]", summary.name, summary.operands))->footer(Footer(summary.name));
    Flags flags(subcommand);
    command->Declare(flags);
  }
  const auto chosen = [&] {
    return std::ranges::find_if(commands,
                                [&](const auto& command) { return app.got_subcommand(command->summary().name); });
  };
  try {
    app.parse(argc, argv);
  } catch (const CLI::CallForHelp&) {
    OutputFile("-").Write(app.help());
    return nullptr;
  } catch (const CLI::CallForVersion& version) {
    OutputFile("-").Write(version.what());
    return nullptr;
  } catch (const CLI::ParseError& error) {
    Fail("{}; tieout {} --help lists the flags", error.what(),
         chosen() == commands.end() ? "diff" : (*chosen())->summary().name);
  }
  if (chosen() == commands.end()) FailWithoutCommand(app);
  Command& command = **chosen();
  RefuseLeftovers(app, *app.get_subcommands()[0], command.summary());
  return &command;
}

}  // namespace tieout
