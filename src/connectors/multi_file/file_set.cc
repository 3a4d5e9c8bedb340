#include "connectors/multi_file/file_set.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "base/text.h"
#include "values/notation.h"

namespace tieout {
namespace {

bool IsSame(const Type& a, const Type& b) { return a.StoredLike(b) && a.zoned == b.zoned && a.Name() == b.Name(); }

bool HaveSameIds(const Field& a, const Field& b) {
  return a.id == b.id && std::ranges::equal(a.type.children, b.type.children, HaveSameIds);
}

/// Names a file so that all its paths and links give the same name, or returns "" if it has vanished.
std::string IdentityOf(const std::string& path, Storage& storage) {
  if (IsRemote(path)) return StoreOf(path) + path.substr(std::min(path.find('/', path.find("://") + 3), path.size()));
  const std::optional<Entry> entry = storage.Find(path);
  // Some network file systems number no inodes.
  if (!entry || entry->identity.second == 0) return "";
  return fmt::format("{}:{}", entry->identity.first, entry->identity.second);
}

bool IsSame(const Field& a, const Field& b) {
  return IsSame(a.type, b.type) && HaveSameIds(a, b) && a.is_declared == b.is_declared &&
         a.empty_is_null == b.empty_is_null &&
         (a.inferred && b.inferred ? IsSame(*a.inferred, *b.inferred) : !a.inferred && !b.inferred) &&
         SameNotation(a.notation.get(), b.notation.get());
}

/// Merges the files' notes. For each code it keeps those of the first file that has it, and counts the other files.
std::vector<Note> MergeByCode(const std::vector<std::vector<Note>>& notes_of_files) {
  std::vector<Note> merged;
  std::map<std::string, uint64_t> files_with;
  for (const std::vector<Note>& notes : notes_of_files) {
    std::set<std::string> codes;
    for (const Note& note : notes) {
      if (codes.insert(note.code).second) ++files_with[note.code];
      if (files_with[note.code] == 1) merged.push_back(note);
    }
  }
  for (Note& note : merged) {
    if (const uint64_t files = std::exchange(files_with[note.code], 0); files > 1)
      note.message += fmt::format("; likewise in {}", Counted(files - 1, "more file"));
  }
  return merged;
}

}  // namespace

FileSet::FileSet(std::vector<std::string> paths, std::shared_ptr<Storage> storage, OpenFiles::Opener opener,
                 Context& context)
    : storage_(std::move(storage)), open_files_(paths.size(), std::move(opener), context), members_(paths.size()) {
  context.ParallelFor(paths.size(), [&](size_t /*worker*/, size_t file) {
    const std::shared_ptr<const Source> source = open_files_.Use(file);
    Member& member = members_[file] = {.path = std::move(paths[file]),
                                       .schema = Share(source->fields()),
                                       .estimated_rows = source->EstimateRows(),
                                       .is_columnar = source->IsColumnar(),
                                       .raw_dialect = source->RawDialect()};
    for (size_t split = 0; split < source->split_count(); ++split)
      member.splits.push_back({.live = source->RowsIn(split), .stored = source->UnfilteredRowsIn(split)});
    const std::vector<std::string> labels = member.splits.empty() ? std::vector<std::string>() : source->LabelsOf(0);
    if (labels.empty()) return;
    member.label = labels[0];
    member.identity = IdentityOf(member.path, *storage_);
  });
}

const FileSchema* FileSet::Share(const std::vector<Field>& fields) {
  FileSchema schema;
  const std::scoped_lock lock(mutex_);
  for (const Field& field : fields) {
    const auto [first, last] = fields_.equal_range(field.name);
    const auto known = std::find_if(first, last, [&](const auto& named) { return IsSame(named.second, field); });
    schema.push_back(&(known != last ? known : fields_.emplace(field.name, field))->second);
  }
  return &*schemas_.insert(std::move(schema)).first;
}

std::vector<const FileSet::Member*> FileSet::MembersWithNewSchemas() const {
  std::vector<const Member*> firsts;
  std::set<const FileSchema*> seen;
  for (const Member& member : members_) {
    if (seen.insert(member.schema).second) firsts.push_back(&member);
  }
  return firsts;
}

std::vector<Note> FileSet::Finish() {
  std::vector<std::string> paths;
  paths.reserve(members_.size());
  for (const Member& member : members_) paths.push_back(member.path);
  storage_->CheckAllUnchanged(paths);
  return MergeByCode(open_files_.Finish());
}

}  // namespace tieout
