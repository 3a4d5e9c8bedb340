#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "values/type.h"

namespace tieout {

// A row's checksum is the first 64 bits of the SHA-256 of a text: the salt, and then `|` and the spelling of each cell.
// NULL is spelled as nothing. A database and tieout both compute it, so every spelling is one that SQL can give
// cheaply.

/// Says how a column's values are spelled.
enum class Spelling : uint8_t {
  /// A boolean is spelled as 1 or 0.
  kNumber,
  /// A float is widened to a double, and spelled with the fewest digits that give it back.
  kFloat,
  kDate,
  /// A time is in UTC, and its fraction has no zeros at the end.
  kTimestamp,
  kTime,
  /// Text is preceded by its length in bytes and `|`. JSON and UUIDs are spelled as their text.
  kText,
  /// Bytes are spelled as `x` and their hexadecimal digits.
  kBytes,
  /// The text is the database's own, so it can be compared only with that of another database of the same kind.
  kNative,
};

/// Returns the spelling of a type's values, or nothing if they have none.
std::optional<Spelling> SpellingOf(const Type& type);

struct ChecksumColumn {
  int field = 0;
  Spelling spelling = Spelling::kText;
  /// This is the column's type in the database. For a side that tieout hashes itself, it is that of the partner.
  Type type;
  /// A number is spelled with this many places. If it is unset, the zeros at the end of a fraction are left out.
  std::optional<int> places = std::nullopt;
  /// Is true for text that is compared with UUIDs. It is spelled in lower case, as they are.
  bool holds_uuids = false;
  /// Is true in a file's key if its NULL equals both NULL and empty text in the database. It then matches neither.
  bool distrusts_null = false;
};

/// Says how the rows of one side are hashed and put in buckets.
struct ChecksumRecipe {
  /// The hash of a key has this many hexadecimal digits, so that it is a positive 64-bit integer in every database.
  static constexpr int kKeyDigits = 15;
  static constexpr int kRowDigits = 16;

  std::string salt;
  /// The first `keys` columns decide which rows are partners.
  std::vector<ChecksumColumn> columns = {};
  size_t keys = 0;
  /// Is true if the key is one integer, which then serves as its own hash. NULL counts as 0.
  bool has_integer_key = false;
  /// Is true if the other side is the same kind of database, with the same types, and tieout hashes nothing itself.
  /// A database may then hash its rows in any cheaper form that tells all values apart.
  bool has_twin = false;
  uint32_t buckets = 1;

  uint32_t BucketOf(int64_t key_hash) const {
    const int64_t remainder = key_hash % buckets;
    return static_cast<uint32_t>(remainder < 0 ? -remainder : remainder);
  }
};

struct RowChecksum {
  int64_t key = 0;
  uint64_t row = 0;
};

struct BucketSum {
  uint64_t rows = 0;
  /// The checksums are added modulo 2^64. XOR would cancel a row that repeats.
  uint64_t sum = 0;

  void Add(uint64_t checksum) {
    ++rows;
    sum += checksum;
  }
  bool operator==(const BucketSum&) const = default;
};

}  // namespace tieout
