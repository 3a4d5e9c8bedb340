#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/context.h"
#include "base/file.h"
#include "tieout/note.h"
#include "tieout/read_options.h"

namespace tieout {

inline constexpr std::string_view kUtf8 = "UTF-8";

/// Returns the file itself if it is UTF-8, or else a copy in UTF-8. If no encoding is given, it is detected from the
/// first megabyte and noted.
std::shared_ptr<File> InUtf8(std::shared_ptr<File> file, const ReadOptions& options, std::vector<Note>& notes,
                             Context& context);

/// Detects the encoding of a file that begins with ASCII, from the first megabyte that holds other bytes.
std::string DetectLateEncoding(const File& file);
Note EncodingNote(const std::string& file_name, const std::string& encoding);
/// Converts text to UTF-8. Returns nullopt if it is not valid in `encoding`.
std::optional<std::string> ToUtf8(std::string_view text, const std::string& encoding);

bool IsUtf8(std::string_view text);

}  // namespace tieout
