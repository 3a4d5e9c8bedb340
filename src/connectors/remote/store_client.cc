#include "connectors/remote/store_client.h"

#include <utility>

#include "base/error.h"
#include "base/text.h"
#include "connectors/remote/store_address.h"

namespace tieout {

std::optional<ObjectPiece> ObjectReader::NothingOf(const std::string& path) {
  const std::optional<ObjectVersion> version = VersionOf(path);
  if (!version) return std::nullopt;
  return ObjectPiece{.version = *version, .bytes = {}};
}

std::string KeyPrefixOf(const std::string& folder) {
  const std::string key = StoreAddress::Of(folder).key;
  return key.empty() || key.ends_with('/') ? key : key + '/';
}

std::string TagWithoutQuotes(std::string_view tag) { return ReplaceAll(tag, '"', ""); }

std::string ByteRange(uint64_t offset, size_t size) { return fmt::format("bytes={}-{}", offset, offset + size - 1); }

std::optional<uint64_t> SizeInContentRange(std::string_view header, uint64_t offset) {
  if (!header.starts_with(fmt::format("bytes {}-", offset))) return std::nullopt;
  return ParseCount(header.substr(header.rfind('/') + 1));
}

ObjectPiece PieceFrom(const std::string& path, uint64_t offset, std::string_view content_range, std::string_view tag,
                      std::string body) {
  // A server may answer a range that covers the whole object as if none had been asked for.
  const std::optional<uint64_t> size =
      content_range.empty() && offset == 0 ? body.size() : SizeInContentRange(content_range, offset);
  if (!size) Fail("{}: the server did not send the bytes that were asked for; check any proxy in front of it", path);
  return {.version = {.size = *size, .tag = TagWithoutQuotes(tag)}, .bytes = std::move(body)};
}

}  // namespace tieout
