#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "tieout/error.h"

namespace tieout {

struct ObjectVersion {
  uint64_t size = 0;
  /// This changes whenever the object is written: an ETag without its quotes, or a generation.
  std::string tag;

  bool operator==(const ObjectVersion&) const = default;
};

/// Holds some bytes of an object, and the version that they belong to.
struct ObjectPiece {
  ObjectVersion version;
  std::string bytes;
};

struct ListedObject {
  /// The key of a folder ends with a slash.
  std::string key;
  ObjectVersion version = {};
};

struct ListingPage {
  std::vector<ListedObject> objects;
  /// This token asks for the next page. It is empty on the last.
  std::string next;
};

/// A store refused the credentials, so fresh ones may help.
class AccessDenied : public Error {
 public:
  using Error::Error;
};

/// Reads objects from a remote server. Any thread may call it. Paths are whole locations, such as `s3://bucket/key`.
/// A request that fails for a passing reason is sent again.
class ObjectReader {
 public:
  ObjectReader() = default;
  ObjectReader(const ObjectReader&) = delete;
  ObjectReader& operator=(const ObjectReader&) = delete;
  virtual ~ObjectReader() = default;

  /// Returns the object's current version, or nothing if there is no such object.
  virtual std::optional<ObjectVersion> VersionOf(const std::string& path) = 0;
  /// Returns `size` bytes, fewer if the object ends first, or nothing if there is no such object.
  virtual std::optional<ObjectPiece> Get(const std::string& path, uint64_t offset, size_t size) = 0;
  /// Makes the requests under way, and all later ones, fail soon.
  virtual void Cancel() = 0;

 protected:
  /// Returns the answer to a request for a range that the server says lies past the object's end.
  std::optional<ObjectPiece> NothingOf(const std::string& path);
};

/// Reads and lists the objects of one bucket.
class StoreClient : public ObjectReader {
 public:
  /// Lists a page of what lies in a folder, or at any depth below it. Throws if the bucket does not exist.
  virtual ListingPage List(const std::string& folder, bool is_recursive, const std::string& token) = 0;
};

/// Returns what the keys in a folder begin with.
std::string KeyPrefixOf(const std::string& folder);
std::string TagWithoutQuotes(std::string_view tag);
/// Returns the value of a `Range` header.
std::string ByteRange(uint64_t offset, size_t size);
/// Returns the object's size from a `Content-Range` header, or nothing unless that has one and starts at `offset`.
std::optional<uint64_t> SizeInContentRange(std::string_view header, uint64_t offset);
/// Makes a piece from the answer to a request for the bytes from `offset` on. Throws if it holds other bytes.
ObjectPiece PieceFrom(const std::string& path, uint64_t offset, std::string_view content_range, std::string_view tag,
                      std::string body);

}  // namespace tieout
