#pragma once

#include <span>
#include <string_view>

namespace tieout {

struct WebFile {
  /// The path relative to web/, as in `viewer/report.js`.
  std::string_view path;
  std::string_view bytes;
};

/// Returns the embedded files, sorted by path. scripts/embed.cmake generates this function.
std::span<const WebFile> WebFiles();

}  // namespace tieout
