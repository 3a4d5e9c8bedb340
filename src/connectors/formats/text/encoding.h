#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "base/context.h"
#include "base/file.h"
#include "tieout/note.h"

namespace tieout {

/// The file itself if it is UTF-8, else a copy that is. With `encoding` empty that is detected, and noted.
std::shared_ptr<File> InUtf8(std::shared_ptr<File> file, const std::string& encoding, std::vector<Note>& notes,
                             Context& context);

/// Fast enough for every byte of a file.
bool IsUtf8(std::string_view text);
/// Reads each byte that is no part of a UTF-8 character as Windows-1252.
std::string MendUtf8(std::string_view text);

}  // namespace tieout
