#include "action/repair/script.h"

#include <fmt/format.h>

#include <future>

#include "base/text.h"
#include "base/unicode.h"

namespace tieout {
namespace {

constexpr size_t kScriptWriteBytes = 2 << 20;

/// Some clients replace variables or count quotes even in a comment, and its encoding is not yet set. So a user's text
/// keeps only harmless ASCII there.
std::string ForComment(std::string_view text) {
  std::string safe;
  for (const char32_t c : CodePoints(Clip(text, 200))) {
    const auto ascii = static_cast<char>(c < 0x80 ? c : '?');
    if (std::string_view("\"`[]").find(ascii) != std::string_view::npos) continue;
    safe +=
        IsWordCharacter(ascii) || std::string_view(" .,:/#@=+-").find(ascii) != std::string_view::npos ? ascii : '?';
  }
  return safe;
}

}  // namespace

void RepairScript::Add(size_t worker, Part part, std::string_view sort_key, std::string_view sql) {
  statements_.Add(worker, std::string(1, static_cast<char>(part)).append(sort_key), sql);
}

std::string RepairScript::Summary(const DiffResult& diff, const Counts& counts, bool gives_identities) const {
  const ScriptSyntax& syntax = target_->syntax();
  std::vector<std::string> lines = {fmt::format("This {} script deletes {}, updates {} and inserts {} in {},",
                                                syntax.name, Counted(counts.deleted, "row"), WithCommas(counts.updated),
                                                WithCommas(counts.inserted), ForComment(target_->table)),
                                    fmt::format("to make {} agree with {}.", ForComment(diff.sides[target_->side].name),
                                                ForComment(diff.sides[Other(target_->side)].name)),
                                    "A row that has changed since tieout compared them is left alone."};
  if (diff.key.empty() && counts.inserted > 0)
    lines.emplace_back("Without a key, a second run inserts its rows again.");
  if (syntax.commit.empty()) lines.emplace_back("It is not one transaction, so a failure leaves it half done.");
  if (diff.schema.differs()) lines.emplace_back("The columns differ too, and it does not change them.");
  if (gives_identities && *target_->dialect != SqlDialect::kMysql && *target_->dialect != SqlDialect::kSqlite)
    lines.emplace_back("It gives values to a column that a sequence fills, and does not advance the sequence.");
  if (!syntax.how_to_run.empty()) lines.push_back(fmt::format("Run it with {}", syntax.how_to_run));
  return "-- " + Join(lines, "\n-- ") + "\n";
}

void RepairScript::Write(const DiffResult& diff, const Counts& counts, bool gives_identities, const ByteSink& sink) {
  std::string text = Summary(diff, counts, gives_identities);
  if (counts.deleted + counts.updated + counts.inserted == 0) return sink(text);
  text += target_->syntax().begin;
  // Writing takes about as long as merging, so one piece is written while the next is merged.
  std::string written;
  std::future<void> writing;
  statements_.Drain([&](std::string_view sort_key, std::string_view sql) {
    if (static_cast<Part>(sort_key[0]) != Part::kNewRows) {
      text.append(inserts_.TakeBatch()).append(sql);
    } else if (inserts_.Add(sql)) {
      text += inserts_.TakeBatch();
    }
    if (text.size() < kScriptWriteBytes) return;
    if (writing.valid()) writing.get();
    written.swap(text);
    text.clear();
    writing = std::async(std::launch::async, [&] { sink(written); });
  });
  if (writing.valid()) writing.get();
  sink(text.append(inserts_.TakeBatch()).append(target_->syntax().commit));
}

}  // namespace tieout
