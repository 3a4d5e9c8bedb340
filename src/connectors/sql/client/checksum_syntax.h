#pragma once

#include <string_view>

namespace tieout {

/// Says how a database computes the checksums that source/checksum_recipe.h describes. The members are patterns for
/// `fmt::format`, and each default is what most databases do.
struct ChecksumSyntax {
  /// Says how the values of one type are spelled. Both members are empty if the database cannot spell them.
  struct Form {
    /// This is the name to which a known value is cast.
    std::string_view type = {};
    /// This gives the spelling of `{0}`, or NULL for NULL.
    std::string_view spelling = {};
  };

  /// This converts a number or a result to text.
  std::string_view to_text = "CAST({0} AS VARCHAR)";
  /// This removes the zeros at the end of the fraction of a decimal `{0}`, and then a point that is left last.
  std::string_view trimmed_decimal;

  Form boolean = {"BOOLEAN", "CAST(CAST({0} AS INTEGER) AS VARCHAR)"};
  Form integer = {"BIGINT", "CAST({0} AS VARCHAR)"};
  /// The type takes the precision and the scale, and the spelling has the scale as `{1}`.
  Form decimal = {"DECIMAL({0}, {1})", "CAST({0} AS VARCHAR)"};
  Form floating = {};
  Form date = {"DATE", "CAST({0} AS VARCHAR)"};
  Form timestamp = {};
  Form instant = {};
  Form time = {};
  /// This gives the text alone, without its length. It also serves for JSON and UUIDs.
  Form text = {"VARCHAR", "CAST({0} AS VARCHAR)"};
  std::string_view uuid_type = {};
  Form bytes = {};
  /// Whether the text of a list or an interval tells all different values apart.
  bool has_native_text = false;

  std::string_view length_in_bytes = "octet_length({0})";
  /// This joins a list of items with `|`, and passes over those that are NULL.
  std::string_view concatenation = "concat_ws('|', {0})";
  /// This plain text follows the query whose two columns are then summed by the first.
  std::string_view before_grouping = {};
  /// This gives the first `{1}` hexadecimal digits, or `{2}` bits, of the SHA-256 of the text `{0}` as an integer. It
  /// may be signed if it has 64 bits. A sum of such integers must not overflow.
  std::string_view hash;
  /// This gives such an integer of 64 bits for the binary form of a list of values. It is empty if there is no such
  /// form.
  std::string_view binary_hash = {};

  static const ChecksumSyntax kPostgres;
  static const ChecksumSyntax kMysql;
  static const ChecksumSyntax kDuckdb;
  static const ChecksumSyntax kSpark;
  static const ChecksumSyntax kSnowflake;
  static const ChecksumSyntax kBigQuery;
};

}  // namespace tieout
