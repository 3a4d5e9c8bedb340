#include "connectors/storage/file_search.h"

#include <fnmatch.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <clocale>
#include <cstring>
#include <map>
#include <new>
#include <optional>
#include <set>
#include <span>
#include <utility>

#include "base/error.h"
#include "base/text.h"

namespace tieout {
namespace {

/// These are the log folders of Delta, Hudi and Spark streaming. A folder that has one may also hold data files that
/// are not part of the table.
constexpr std::array<std::string_view, 3> kLogFolders = {kDeltaLogFolder, ".hoodie", "_spark_metadata"};

bool Matches(const std::string& pattern, std::string_view name) {
  // In the C locale, `?` would stand for one byte of a character.
  static const locale_t kUtf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
  const std::string terminated(name);
  const locale_t before = uselocale(kUtf8);
  errno = 0;
  const int status = fnmatch(pattern.c_str(), terminated.c_str(), 0);
  uselocale(before);
  if (status < 0 && errno == ENOMEM) throw std::bad_alloc();
  return status == 0;
}

/// Returns whether a file is an empty placeholder. Spark, Hive, Redshift and Snowflake write one for a task without
/// rows, and Hadoop writes one to mark a folder on S3. Empty input takes 20 bytes in gzip and 14 in bzip2.
bool IsEmptyPart(const Entry& file) {
  const std::string_view name = file.name();
  const bool is_part = name.find("part") != std::string_view::npos || name.starts_with("data_") || IsDigit(name[0]);
  return (is_part || name.ends_with("_$folder$")) &&
         (file.size == 0 || (name.ends_with(".gz") && file.size == 20) || (name.ends_with(".bz2") && file.size == 14));
}

bool HoldsIcebergMetadata(const Entry& folder, Storage& storage) {
  return folder.is_folder() && folder.name() == kIcebergMetadataFolder &&
         std::ranges::any_of(storage.List(folder.path), IsIcebergMetadataName, &Entry::name);
}

struct NaturalOrder {
  bool operator()(const std::string& a, const std::string& b) const { return strverscmp(a.c_str(), b.c_str()) < 0; }
};

class Search {
 public:
  explicit Search(Storage& storage) : storage_(&storage) {}

  /// Adds a file to the result, or every file below a folder.
  void Take(const Entry& entry, size_t root_size) {
    if (entry.kind == Entry::Kind::kOther)
      Fail("{} is a broken link, a loop of links, or no regular file; remove it, or name the files by a glob",
           entry.path);
    if (entry.is_folder()) return Descend(entry, [&](const Entry& child) { Take(child, root_size); });
    if (IsEmptyPart(entry)) {
      empty_parts_.insert(entry.path);
    } else {
      files_.try_emplace(entry.path, root_size);
    }
  }

  /// Adds what the glob's remaining components, `steps`, match below `entry`. `root_size` is unset until a component
  /// has had a wildcard.
  void Match(const Entry& entry, std::span<const std::string> steps, std::optional<size_t> root_size) {
    if (steps.empty()) return Take(entry, root_size.value_or(entry.path.size()));
    if (!entry.is_folder()) return;
    const std::string& step = steps.front();
    if (step == "**") return MatchAtAnyDepth(entry, steps.subspan(1), root_size.value_or(entry.path.size()));
    if (!HasWildcards(step)) {
      const std::optional<Entry> child = storage_->Find(PathIn(entry.path, step));
      if (child) Match(*child, steps.subspan(1), root_size);
      return;
    }
    const std::vector<Entry> children = ListInOrder(entry);
    if (const auto literal = std::ranges::find(children, step, &Entry::name); literal != children.end())
      return Match(*literal, steps.subspan(1), root_size);
    for (const Entry& child : children) {
      if (Matches(step, child.name()) && (steps.size() == 1 || child.is_folder()) &&
          (IsHiddenName(step) || !Skips(child))) {
        Match(child, steps.subspan(1), root_size.value_or(entry.path.size()));
      }
    }
  }

  /// Looks for table logs in the parent folders, when the search starts in a partition's folder or in Iceberg's `data`.
  void LookAbove(std::string folder) {
    const auto may_be_in_table = [](std::string_view name) {
      return name == "data" || name.find('=') != std::string_view::npos;
    };
    while (may_be_in_table(Entry{.path = folder}.name())) {
      const size_t slash = folder.rfind('/');
      folder.resize(slash == std::string::npos ? 0 : std::max<size_t>(slash, 1));
      try {
        for (const std::string_view log : kLogFolders) {
          if (storage_->Find(PathIn(folder, log))) logs_.insert(PathIn(folder, log));
        }
        if (IsIcebergTable(folder, *storage_)) logs_.insert(PathIn(folder, kIcebergMetadataFolder));
      } catch (const Error&) {
        // The user may have rights to the partition alone.
        return;
      }
    }
  }

  FoundFiles Result(const std::string& name, std::string_view if_none) const {
    FoundFiles found;
    for (const auto& [path, root_size] : files_) found.files.push_back({.path = path, .root_size = root_size});
    std::vector<std::string> skipped;
    const auto note = [&](const char* code, const std::set<std::string>& paths, std::string_view noun,
                          std::string_view why) {
      if (paths.empty()) return;
      skipped.push_back(
          fmt::format("skipped {}{} ({})", Counted(paths.size(), noun), why, SomeOf({paths.begin(), paths.end()}, 3)));
      found.notes.push_back({code, fmt::format("{}: {}", name, skipped.back())});
    };
    note("hidden_files_skipped", hidden_, "name", " starting with _ or .");
    note("empty_files_skipped", empty_parts_, "empty part file", "");
    if (!logs_.empty()) {
      found.notes.push_back({"table_log_ignored",
                             fmt::format("{}: read the files as they lie, without {}, which says which of them count; "
                                         "rows that were deleted, replaced or never committed may be among them",
                                         name, SomeOf({logs_.begin(), logs_.end()}, 3))});
    }
    const auto holds_no_rows = [](const std::string& path) { return !path.ends_with("_$folder$"); };
    if (files_.empty() && std::ranges::none_of(empty_parts_, holds_no_rows))
      Fail("{}: {}; {}", name, if_none, skipped.empty() ? "check the path and what wrote there" : Join(skipped, "; "));
    return found;
  }

 private:
  std::vector<Entry> ListInOrder(const Entry& folder) {
    std::vector<Entry> children = storage_->List(folder.path);
    std::ranges::sort(children, NaturalOrder(), &Entry::path);
    for (const Entry& child : children) {
      if (std::ranges::count(kLogFolders, child.name()) > 0 || HoldsIcebergMetadata(child, *storage_))
        logs_.insert(child.path);
    }
    return children;
  }

  bool Skips(const Entry& entry) {
    // A partition column's name may start with an underscore, and its folders are not hidden.
    const bool is_partition =
        entry.is_folder() && entry.name().starts_with('_') && entry.name().find('=') != std::string_view::npos;
    if (!IsHiddenName(entry.name()) || is_partition) return false;
    hidden_.insert(entry.path);
    return true;
  }

  void Descend(const Entry& folder, const std::function<void(const Entry&)>& visit) {
    if (folder.identity.second != 0 && std::ranges::count(ancestors_, folder.identity) > 0)
      Fail("{} is a loop of symbolic links, leading back to a folder that it is in; remove the link", folder.path);
    ancestors_.push_back(folder.identity);
    storage_->ExpectWalk(folder.path);
    const std::vector<Entry> children = ListInOrder(folder);
    for (const Entry& child : children) {
      // Such a table's folder holds the files of all its versions, which do not form one table.
      if (child.name() != kDeltaLogFolder && !HoldsIcebergMetadata(child, *storage_)) continue;
      Fail("{} is {} table, and cannot be read as part of a folder or glob; name it by itself", folder.path,
           child.name() == kDeltaLogFolder ? "a Delta" : "an Iceberg");
    }
    for (const Entry& child : children) {
      if (!Skips(child)) visit(child);
    }
    ancestors_.pop_back();
  }

  void MatchAtAnyDepth(const Entry& folder, std::span<const std::string> rest, size_t root_size) {
    storage_->ExpectWalk(folder.path);
    Match(folder, rest, root_size);
    if (rest.empty()) return;
    Descend(folder, [&](const Entry& child) {
      if (child.is_folder()) MatchAtAnyDepth(child, rest, root_size);
    });
  }

  Storage* storage_;
  std::map<std::string, size_t, NaturalOrder> files_;
  std::set<std::string> hidden_;
  std::set<std::string> empty_parts_;
  std::set<std::string> logs_;
  std::vector<std::pair<uint64_t, uint64_t>> ancestors_;
};

}  // namespace

bool IsIcebergMetadataName(std::string_view name) {
  if (name.ends_with(".gz")) name.remove_suffix(3);
  return !IsHiddenName(name) && (name.ends_with(".metadata.json") || name == "metadata.json");
}

bool IsIcebergTable(const std::string& folder, Storage& storage) {
  const std::optional<Entry> metadata = storage.Find(PathIn(folder, kIcebergMetadataFolder));
  return metadata && HoldsIcebergMetadata(*metadata, storage);
}

bool HasWildcards(std::string_view text) { return text.find_first_of("*?[") != std::string_view::npos; }

bool IsHiddenName(std::string_view name) { return name.starts_with('_') || name.starts_with('.'); }

FoundFiles FindInFolder(const Entry& folder, const std::string& name, Storage& storage) {
  Search search(storage);
  search.LookAbove(folder.path);
  search.Take(folder, folder.path.size());
  return search.Result(name, "the folder holds no file to read");
}

FoundFiles FindByGlob(const std::string& glob, Storage& storage) {
  const size_t slash = glob.rfind('/', glob.find_first_of("*?["));
  const bool has_base = slash != std::string::npos;
  std::vector<std::string> steps = Split(std::string_view(glob).substr(has_base ? slash + 1 : 0), '/');
  std::erase(steps, "");
  Search search(storage);
  if (const std::optional<Entry> base = storage.Find(glob.substr(0, has_base ? std::max<size_t>(slash, 1) : 0))) {
    search.LookAbove(base->path);
    search.Match(*base, steps, std::nullopt);
  }
  return search.Result(glob, "no file matches");
}

}  // namespace tieout
