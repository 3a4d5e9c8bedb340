#include "report/html_report.h"

#include <fmt/format.h>

#include <array>

#include "base/text.h"
#include "base/url.h"
#include "report/json_values.h"
#include "report/web_files.h"
#include "result/explanation.h"

namespace tieout {
namespace {

constexpr std::string_view kFolder = "viewer/";

/// Serializes JSON so that nothing in it can end the script element that contains it.
std::string Embeddable(const Json& json) {
  return ReplaceAll(json.dump(-1, ' ', /*ensure_ascii=*/true, Json::error_handler_t::replace), '<', "\\u003c");
}

/// Encodes a module as a data: URL. Such a module has no folder, so its relative imports are rewritten to go through
/// the import map.
std::string AsDataUrl(std::string_view module) {
  constexpr std::string_view kRelative = "from \"./";
  std::string source(module);
  for (size_t at = 0; (at = source.find(kRelative, at)) != std::string::npos;)
    source.replace(at + kRelative.size() - 2, 2, kFolder);
  return "data:text/javascript;charset=utf-8," + PercentEncode(source);
}

std::string Page(std::string_view kind, Json result) {
  std::string styles;
  Json modules = Json::object();
  for (const WebFile& file : WebFiles()) {
    if (!file.path.starts_with(kFolder)) continue;
    if (file.path.ends_with(".css")) styles += file.bytes;
    if (file.path.ends_with(".js")) modules[std::string(file.path)] = AsDataUrl(file.bytes);
  }
  const std::string nonce = RandomToken();
  return fmt::format(R"(<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src 'nonce-{0}'; style-src 'nonce-{0}'; img-src data: blob:; base-uri 'none'; form-action 'none'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>tieout report</title>
<style nonce="{0}">{1}</style>
<script type="importmap" nonce="{0}">{2}</script>
</head>
<body>
<noscript>This report needs JavaScript.</noscript>
<div id="root"></div>
<script type="application/json" id="tieout-data">{3}</script>
<script type="module" nonce="{0}">import "viewer/report.js";</script>
</body>
</html>
)",
                     nonce, styles, Embeddable({{"imports", modules}}),
                     Embeddable({{"kind", kind}, {"result", std::move(result)}}));
}

}  // namespace

std::string HtmlReport(const DiffResult& result) { return Page("diff", DiffJson(result)); }
std::string HtmlReport(const SuiteResult& result) { return Page("suite", SuiteJson(result)); }

DiffResult WithFewerSamples(DiffResult result, size_t per_status) {
  result.examples.clear();
  std::array<size_t, kStatuses.size()> seen = {};
  std::erase_if(result.samples,
                [&](const Sample& sample) { return ++seen[static_cast<size_t>(sample.status)] > per_status; });
  if (result.accepted && result.spelling != OptionSpelling::kSuiteKeys && result.accepted->samples.size() > per_status)
    result.accepted->samples.resize(per_status);
  if (result.explanation) {
    auto explanation = std::make_shared<Explanation>(*result.explanation);
    explanation->remainder = WithFewerSamples(std::move(explanation->remainder), per_status);
    result.explanation = std::move(explanation);
  }
  return result;
}

}  // namespace tieout
