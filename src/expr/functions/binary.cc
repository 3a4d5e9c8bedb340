#include <arrow/util/base64.h>
#include <fmt/format.h>

#include "base/text.h"
#include "expr/fault.h"
#include "expr/function_table.h"
#include "values/exported_text.h"

namespace tieout::expr {
namespace {

/// As in Spark, a number gives the digits of its 64 bits, and anything else those of its bytes.
NodePtr BindHex(Call& call) {
  if (call.type(0).is_numeric()) {
    call.Want(0, kBigint);
    return call.Apply(kText, [](Arguments a) { return fmt::format("{:X}", static_cast<uint64_t>(a[0].whole())); });
  }
  call.Want(0, kBytes);
  return call.Apply(kText, [](Arguments a) {
    std::string digits;
    for (const char byte : a[0].text())
      fmt::format_to(std::back_inserter(digits), "{:02X}", static_cast<uint8_t>(byte));
    return digits;
  });
}

Scalar Unhex(Arguments a) { return FromHex(std::string(a[0].text().size() % 2, '0') += a[0].text()); }

Scalar Unbase64(Arguments a) {
  std::string text(a[0].text());
  std::erase_if(text, IsAsciiSpace);
  text.append((4 - text.size() % 4) % 4, '=');
  // Spark passes over foreign characters, which would let damaged text pass for the right bytes.
  arrow::Result<std::string> bytes = arrow::util::base64_decode(text);
  if (!bytes.ok()) Reject("the text is not Base64");
  return std::move(*bytes);
}

}  // namespace

Functions BinaryFunctions() {
  return {
      {"hex", 1, 1, BindHex},
      Plain("unhex", {kText}, kBytes, Unhex),
      Plain("base64", {kBytes}, kText, [](Arguments a) { return arrow::util::base64_encode(a[0].text()); }),
      Plain("unbase64", {kText}, kBytes, Unbase64),
  };
}

}  // namespace tieout::expr
