#include "connectors/formats/csv/record_scanner.h"

#include <gtest/gtest.h>

#include "base/buffer.h"
#include "seeded.h"

namespace tieout {
namespace {

struct Scanned {
  std::vector<std::vector<std::string>> records;
  size_t next = 0;
  RecordIndex::Outcome outcome = RecordIndex::Outcome::kComplete;

  bool operator==(const Scanned&) const = default;
};

Scanned Scan(const RecordScanner& scanner, const std::string& text, size_t limit, bool ends_file,
             const CsvSyntax& syntax = {}) {
  // The bytes after the end of the text must not affect the scan.
  const Buffer bytes = Buffer::CopyOf(text + "\",\n\"x");
  const RecordIndex index = scanner.Scan(
      {.bytes = bytes.view().substr(0, text.size()), .limit = limit, .ends_file = ends_file, .syntax = syntax});
  Scanned scanned{.records = {}, .next = index.next, .outcome = index.outcome};
  std::string scratch;
  for (const RecordIndex::Record& record : index.records) {
    std::vector<std::string>& fields = scanned.records.emplace_back();
    FieldCursor cursor(index, record, bytes.data());
    while (fields.size() <= record.separators) {
      const std::string_view field = cursor.Next();
      const bool is_simple = index.simple_quotes && !syntax.escape && syntax.IsQuoted(field);
      fields.emplace_back(is_simple ? field.substr(1, field.size() - 2) : syntax.Decode(field, scratch));
    }
  }
  return scanned;
}

TEST(RecordScanner, ReadsQuotesAndMixedLineEnds) {
  const std::string text = "a,\"b,\r\nc\"\r\n\"say \"\"hi\"\"\",5\" nail\r\n\n\"5\" nail,\rlast";
  const std::vector<std::vector<std::string>> expected = {
      {"a", "b,\r\nc"}, {"say \"hi\"", "5\" nail"}, {""}, {"\"5\" nail", ""}, {"last"}};
  for (const std::string& kernel : RecordScanner::Kernels()) {
    EXPECT_EQ(Scan(RecordScanner(kernel), text, text.size(), true).records, expected) << kernel;
  }
}

TEST(RecordScanner, EveryKernelAgreesWithTheScalarOne) {
  const std::vector<std::string> fields = {"",           "1",        "some words", "\"\"",
                                           "\"a,b\"",    "\"x\ny\"", "\"x\r\n\"",  std::string(70, 'w'),
                                           "\"q\"\"q\"", "5\"",      "\"a\"b",     "\""};
  const std::vector<std::string> ends = {",", ",", ",", "\n", "\r\n", "\r"};
  const RecordScanner scalar("scalar");
  for (const std::string& kernel : RecordScanner::Kernels()) {
    const RecordScanner scanner(kernel);
    Random random = Seeded(1);
    for (int i = 0; i < 4000; ++i) {
      // Most texts leave out the odd quotes, which send a block to the scalar kernel.
      const size_t kinds = i % 4 == 0 ? fields.size() : 8 + i % 2;
      std::string text;
      for (size_t count = random() % (i % 100 == 1 ? 3000 : 60); count > 0; --count)
        text += fields[random() % kinds] + ends[random() % ends.size()];
      text.resize(text.size() - random() % (1 + std::min<size_t>(text.size(), 5)));
      const size_t limit = i % 3 == 0 ? random() % (text.size() + 2) : text.size() + 1;
      const bool ends_file = random() % 2 == 0;
      ASSERT_TRUE(Scan(scanner, text, limit, ends_file) == Scan(scalar, text, limit, ends_file))
          << kernel << " on " << text;
    }
  }
}

TEST(RecordScanner, EveryKernelAgreesOnEscapes) {
  using enum CsvSyntax::Escaping;
  const std::vector<std::string> fields = {
      "",      "1",      R"(\N)", R"(a\,b)", "a\\\nb", R"(\\)", R"("a\"b,")", R"("c\\")", std::string(61, 'w'),
      R"(d\)", R"(\"e)", "\r"};
  const RecordScanner scalar("scalar");
  for (const std::string& kernel : RecordScanner::Kernels()) {
    Random random = Seeded(2);
    for (int i = 0; i < 3000; ++i) {
      const CsvSyntax syntax{.quote = random() % 3 == 0 ? std::nullopt : std::optional('"'),
                             .escape = '\\',
                             .escaping = std::array{kEverywhere, kInQuotes, kOutsideQuotes}[random() % 3],
                             .return_ends_line = random() % 2 == 0};
      std::string text;
      for (size_t count = random() % 40; count > 0; --count)
        text += fields[random() % fields.size()] + ",,\n"[random() % 3];
      ASSERT_TRUE(Scan(RecordScanner(kernel), text, text.size() + 1, true, syntax) ==
                  Scan(scalar, text, text.size() + 1, true, syntax))
          << kernel << " " << syntax.Signature() << " on " << text;
    }
  }
}

}  // namespace
}  // namespace tieout
