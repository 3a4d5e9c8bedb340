#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "result/diff_result.h"

namespace tieout {

// These are the parts that the Markdown reports of a diff and of a suite share.
namespace markdown {

/// GitHub refuses a comment of more than 65,536 characters. Eight sections of this size stay under that.
inline constexpr size_t kSectionBytes = 7'500;
inline constexpr size_t kValueWidth = 60;

/// Returns a user's text as a code span, in which nothing is markup.
std::string Code(std::string_view text, size_t width = 400);
std::string TableRow(const std::vector<std::string>& cells);
/// Returns the heading and as many lines as fit, or "" if there are none.
std::string Section(const std::string& heading, const std::vector<std::string>& lines, size_t bytes = kSectionBytes);
std::string Bullets(const std::vector<std::string>& sentences);
/// Lists the changed columns. With an explanation, those are the ones that remain, after the rules.
std::string Causes(const DiffResult& result);

}  // namespace markdown
}  // namespace tieout
