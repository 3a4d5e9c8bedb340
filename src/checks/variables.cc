#include "checks/variables.h"

#include <algorithm>
#include <cstdlib>
#include <filesystem>

#include "base/context.h"
#include "base/error.h"
#include "base/file.h"
#include "base/text.h"
#include "base/unicode.h"

namespace tieout {
namespace {

/// Removes a value and the rest of its last line from `text`, and returns the value. A quoted value may span lines.
/// Returns nullopt if its quote is never closed.
std::optional<std::string> TakeValue(std::string_view& text) {
  const auto take_line = [&] { return std::exchange(text, text.substr(std::min(text.find('\n'), text.size()))); };
  text.remove_prefix(std::min(text.find_first_not_of(" \t"), text.size()));
  if (!text.starts_with('"') && !text.starts_with('\'')) {
    const std::string_view rest = take_line();
    const std::string_view line = rest.substr(0, rest.size() - text.size());
    return std::string(Trim(line.substr(0, line.find(" #"))));
  }
  const char quote = text[0];
  std::string value;
  for (size_t at = 1; at < text.size(); ++at) {
    if (text[at] == quote) {
      text.remove_prefix(at);
      take_line();
      return value;
    }
    const char next = at + 1 < text.size() ? text[at + 1] : '\0';
    const bool is_escape = quote == '"' && text[at] == '\\' && (next == 'n' || next == '"' || next == '\\');
    value += is_escape ? (text[++at] == 'n' ? '\n' : next) : text[at];
  }
  return std::nullopt;
}

}  // namespace

std::string ReadTextFile(const std::string& path) {
  constexpr uint64_t kMostBytes = 64 << 20;
  Context context({});
  const std::shared_ptr<File> file = OpenFile(path, context);
  if (file->size() > kMostBytes)
    Fail("{} is larger than {}, which no suite is; check the path", path, PrintSize(kMostBytes));
  const Buffer bytes = file->Read(0, kMostBytes);
  return std::string(bytes.view().substr(ByteOrderMarkSize(bytes.view())));
}

void Variables::ReadFile(const std::string& path, Problems& problems) {
  std::error_code error;
  const std::filesystem::file_status status = std::filesystem::status(path, error);
  // If this error were ignored, a variable could silently get its value from the next file.
  if (!std::filesystem::status_known(status) && error != std::errc::permission_denied)
    Fail("{}: {}; check the file and its disk", path, AsciiLower(error.message()));
  if (!std::filesystem::is_regular_file(status)) return;
  const std::string whole = ReadTextFile(path);
  std::map<std::string, std::string> values;
  for (std::string_view text = whole;
       !(text = text.substr(std::min(text.find_first_not_of(" \t\r\n"), text.size()))).empty();) {
    const std::string_view line = text.substr(0, text.find('\n'));
    const size_t equals = line.starts_with('#') ? std::string_view::npos : line.find('=');
    text.remove_prefix(equals == std::string_view::npos ? line.size() : equals + 1);
    const std::optional<std::string> value = equals == std::string_view::npos ? std::nullopt : TakeValue(text);
    if (value) {
      const std::string_view name = line.substr(0, equals);
      values[std::string(Trim(name.substr(name.starts_with("export ") ? 7 : 0)))] = *value;
    } else if (!line.starts_with('#')) {
      // The message does not quote the line, because it may hold a password.
      problems.Add({fmt::format("{}:{}", path, std::count(whole.data(), line.data(), '\n') + 1),
                    "write NAME=value, and close any quote that the value opens"});
    }
  }
  from_files_.merge(values);
}

std::optional<std::string> Variables::Find(const std::string& name) const {
  if (given.contains(name)) return given.at(name);
  if (const char* value = std::getenv(name.c_str())) return value;
  const auto found = from_files_.find(name);
  return found == from_files_.end() ? std::nullopt : std::optional(found->second);
}

}  // namespace tieout
