#include "connectors/delta/snapshot.h"

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>
#include <utility>

#include "base/error.h"
#include "base/text.h"
#include "base/url.h"
#include "connectors/delta/actions.h"
#include "connectors/delta/log_segment.h"
#include "connectors/snapshots/json_members.h"
#include "connectors/storage/file_search.h"

namespace tieout {
namespace {

using nlohmann::json;

/// These are the reader features that a table may require.
constexpr std::array<std::string_view, 12> kReaderFeatures = {
    "columnMapping", "deletionVectors",      "geospatial",       "timestampNtz",
    "typeWidening",  "typeWidening-preview", "v2Checkpoint",     "vacuumProtocolCheck",
    "variantType",   "variantType-preview",  "variantShredding", "variantShredding-preview"};

/// Applies a log's actions in order.
class Replay {
 public:
  Replay(std::string folder, uint64_t version, bool follows_paths, Storage& storage, Context& context)
      : folder_(std::move(folder)), follows_paths_(follows_paths), storage_(&storage), context_(&context) {
    snapshot_.name = fmt::format("{}@{}", folder_, version);
    snapshot_.version = version;
  }

  /// Applies the actions of one log file, and returns the paths of the sidecars that it names.
  std::vector<std::string> Read(const std::string& path) {
    const std::shared_ptr<File> file = storage_->TryOpen(path);
    if (!file) Fail("{}: its log needs {}, which is missing; restore it", snapshot_.name, path);
    std::vector<std::string> sidecars;
    std::vector<std::pair<FileKey, DeltaFile>> added;
    ForEachAction(file, *context_, [&](const std::string& kind, const json& action) {
      if (kind == "protocol") SetProtocol(action);
      if (kind == "metaData") SetMetadata(action);
      if (kind == "add") added.emplace_back(KeyOf(action), FileOf(action));
      if (kind == "remove") files_.erase(KeyOf(action));
      if (kind == "sidecar")
        sidecars.push_back(Resolve(action.at("path"), PathIn(PathIn(folder_, kDeltaLogFolder), "_sidecars")));
    });
    // The actions of one commit are unordered, so additions are applied after all removals.
    for (auto& [key, data] : added) files_.insert_or_assign(std::move(key), std::move(data));
    return sidecars;
  }

  Snapshot Finish() {
    if (reader_version_ == 0 || snapshot_.schema.empty())
      Fail("{}: the Delta log gives no {}; restore it", snapshot_.name, reader_version_ == 0 ? "protocol" : "schema");
    if (reader_version_ > 3) Refuse(fmt::format("reader version {}", reader_version_));
    std::vector<std::string> unknown = features_;
    std::erase_if(unknown, [](const std::string& feature) { return std::ranges::count(kReaderFeatures, feature) > 0; });
    if (!unknown.empty()) Refuse(fmt::format("the reader feature{} {}", unknown.size() > 1 ? "s" : "", Join(unknown)));
    if (format_ != "parquet") Refuse("the file format " + format_);
    if (mapping_ != "none" && (reader_version_ == 2 || std::ranges::count(features_, "columnMapping") > 0)) {
      if (!Among(mapping_, {"name", "id"}))
        Refuse(fmt::format("the reader feature columnMapping in mode \"{}\"", mapping_));
      snapshot_.mapping = mapping_ == "id" ? Snapshot::Mapping::kById : Snapshot::Mapping::kByName;
    }

    const std::string* previous = nullptr;
    for (auto& [key, file] : files_) {
      if (previous != nullptr && *previous == key.first)
        Fail("{}: the Delta log is damaged, for it lists {} twice; name an earlier @VERSION", snapshot_.name,
             key.first);
      previous = &key.first;
      snapshot_.files.push_back(std::move(file));
    }
    std::ranges::stable_sort(snapshot_.files, {}, &DeltaFile::written);
    return std::move(snapshot_);
  }

 private:
  /// Identifies a logical file by its path and its deletion vector.
  using FileKey = std::pair<std::string, std::string>;

  [[noreturn]] void Refuse(const std::string& need) const {
    Fail("{}: this Delta table needs {}, which tieout does not implement; compare a copy in Parquet", snapshot_.name,
         need);
  }

  /// Converts a URI from the log to a path. The URI is absolute, or relative to `base`.
  std::string Resolve(std::string uri, const std::string& base) const {
    if (IsRemote(uri)) {
      CheckRemoteLocation(uri);
      // A shallow clone on S3 or on a disk may keep its files in any bucket of S3.
      const bool stays_on_s3 =
          StoreOf(uri).starts_with("s3:") && (!IsRemote(folder_) || StoreOf(folder_).starts_with("s3:"));
      if (StoreOf(uri) != StoreOf(folder_) && !stays_on_s3 && !follows_paths_) {
        Fail("{}: its log names a file in {}, outside the table's own store; pass {} to read it", snapshot_.name,
             StoreOf(uri), "follow-paths"_option);
      }
      return PercentDecode(uri);
    }
    if (uri.starts_with("file:/")) uri.erase(0, uri.starts_with("file:///") ? 7 : 5);
    const size_t mark = uri.find(":/");
    if (mark != std::string::npos && uri.find_first_of("/=") > mark) Refuse("files on " + uri.substr(0, mark) + "://");
    if (!uri.starts_with('/')) return PathIn(base, PercentDecode(uri));
    if (!IsRemote(folder_) || follows_paths_) return PercentDecode(uri);
    Fail("{}: its log names the local file {}, but the table is in {}; compare it where it was written, or pass {}",
         snapshot_.name, uri, StoreOf(folder_), "follow-paths"_option);
  }

  std::optional<DeletionVector> VectorOf(const json& action) const {
    const json written = MemberOr(action, "deletionVector", json());
    if (written.is_null()) return std::nullopt;
    DeletionVector vector{.offset = MemberOr<uint64_t>(written, "offset", 1),
                          .size = written.at("sizeInBytes"),
                          .rows = written.at("cardinality")};
    const std::string kind = written.at("storageType");
    const std::string place = written.at("pathOrInlineDv");
    if (kind == "i") {
      vector.text = place;
    } else if (kind == "u" || kind == "p") {
      vector.path =
          kind == "u" ? PathIn(folder_, DeletionVectorFileName(place, snapshot_.name)) : Resolve(place, folder_);
    } else {
      Refuse(fmt::format("deletion vectors of storage type \"{}\"", kind));
    }
    return vector;
  }

  FileKey KeyOf(const json& action) const {
    const std::optional<DeletionVector> vector = VectorOf(action);
    return {Resolve(action.at("path"), folder_),
            vector ? fmt::format("{}{}@{}", vector->text, vector->path, vector->offset) : ""};
  }

  DeltaFile FileOf(const json& add) const {
    DeltaFile file{.path = Resolve(add.at("path"), folder_),
                   .size = add.at("size"),
                   .written = MemberOr<int64_t>(add, "modificationTime", 0),
                   .deleted = VectorOf(add),
                   .statistics = MemberOf(add, "stats").is_string() ? add.at("stats").get<std::string>() : ""};
    for (const auto& [column, value] : MemberOr(add, "partitionValues", json::object_t())) {
      // Empty text is NULL in a column of any type.
      if (!value.is_null() && !value.get<std::string>().empty()) file.partition_values[column] = value;
    }
    return file;
  }

  void SetProtocol(const json& protocol) {
    reader_version_ = protocol.at("minReaderVersion");
    features_ = MemberOr(protocol, "readerFeatures", std::vector<std::string>());
  }

  void SetMetadata(const json& metadata) {
    snapshot_.schema = MemberOr<std::string>(metadata, "schemaString", "");
    snapshot_.partition_columns = MemberOr(metadata, "partitionColumns", std::vector<std::string>());
    format_ = MemberOr<std::string>(MemberOr(metadata, "format", json()), "provider", "parquet");
    mapping_ = AsciiLower(
        MemberOr<std::string>(MemberOr(metadata, "configuration", json()), "delta.columnMapping.mode", "none"));
  }

  std::string folder_;
  bool follows_paths_;
  Storage* storage_;
  Context* context_;
  Snapshot snapshot_;
  int64_t reader_version_ = 0;
  std::vector<std::string> features_;
  std::string format_;
  std::string mapping_;
  std::map<FileKey, DeltaFile> files_;
};

}  // namespace

Snapshot ReadSnapshot(const std::string& folder, std::optional<uint64_t> version, bool follows_paths, Storage& storage,
                      Context& context) {
  const LogSegment segment = FindLogSegment(folder, version, storage);
  Replay replay(folder, segment.version, follows_paths, storage, context);
  for (const std::string& path : segment.paths) storage.Expect(path, Need::kAll);
  for (const std::string& path : segment.paths) {
    for (const std::string& sidecar : replay.Read(path)) replay.Read(sidecar);
  }
  return replay.Finish();
}

}  // namespace tieout
