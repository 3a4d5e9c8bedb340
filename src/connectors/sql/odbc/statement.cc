#include "connectors/sql/odbc/statement.h"

#include <algorithm>

#include "base/text.h"
#include "connectors/sql/odbc/wide_text.h"

namespace tieout::odbc {
namespace {

constexpr uint16_t kIsUnsigned = 8;
constexpr uint16_t kIsAutoUnique = 11;
constexpr uint16_t kTypeName = 14;
constexpr uint16_t kLabel = 18;

constexpr size_t kFirstPiece = 4096;
constexpr size_t kLargestCell = size_t{1} << 31;
/// A driver may end a piece this many bytes early, rather than split a character.
constexpr size_t kSlack = 8;

[[noreturn]] void FailAsCut() {
  throw BadCell("the driver cut a value short; raise its limit on long values, or CAST the column in a SELECT");
}

/// Holds the parts of a name as arguments.
struct Arguments {
  std::string catalog;
  std::string schema;
  std::string table;
};

const void* OrNull(const std::string& encoded) { return encoded[0] == 0 && encoded[1] == 0 ? nullptr : encoded.data(); }
int16_t LengthOf(const std::string& encoded) { return OrNull(encoded) == nullptr ? 0 : kEndsWithNul; }

/// Returns how much of a full piece is data, going by where the driver put the terminator.
size_t DataIn(std::string_view piece, size_t terminator) {
  for (size_t size = piece.size() - terminator; size + kSlack >= piece.size(); size -= terminator) {
    if (piece.substr(size, terminator).find_first_not_of('\0') == std::string_view::npos) return size;
  }
  FailAsCut();
}

}  // namespace

Statement::Statement(Connection& connection)
    : connection_(&connection),
      is_wide_(connection.vendor().text == CType::kWideText),
      text_api_(is_wide_ ? &connection.api().wide : &connection.api().narrow) {
  if (!Succeeded(connection.api().alloc_handle(HandleKind::kStatement, connection.handle(), &handle_)))
    connection.FailWith(HandleKind::kConnection, connection.handle());
}

Statement::~Statement() { connection_->api().free_handle(HandleKind::kStatement, handle_); }

std::string Statement::Encode(std::string_view text) const {
  return (is_wide_ ? ToWide(text) : std::string(text)) + std::string(2, '\0');
}

std::string Statement::Decode(const std::string& terminated) const {
  std::string text;
  if (is_wide_) AppendFromWide(terminated, text);
  const std::string& whole = is_wide_ ? text : terminated;
  return whole.substr(0, whole.find('\0'));
}

void Statement::Check(Return code) const {
  if (!Succeeded(code)) connection_->FailWith(HandleKind::kStatement, handle_);
}

template <typename Call>
void Statement::Await(const Call& call) {
  connection_->context().CheckInterrupt();
  const Return code = connection_->watcher().During(handle_, call);
  if (code != kNoData) Check(code);
  // A cancelled statement may end as if it were complete.
  connection_->context().CheckInterrupt();
}

std::vector<Described> Statement::Describe(const std::string& query) {
  const std::string sql = Encode(query);
  Await([&] { return text_api_->prepare(handle_, sql.data(), kEndsWithNul); });
  std::vector<Described> columns(ColumnCount());
  for (size_t place = 0; place < columns.size(); ++place) columns[place] = DescribeColumn(place + 1);
  return columns;
}

Described Statement::DescribeColumn(uint16_t number) const {
  constexpr int16_t kRoom = 2048;
  int16_t length = 0;
  const auto text_of = [&](uint16_t field) {
    std::string text(kRoom + 2, '\0');
    int64_t unused = 0;
    text_api_->col_attribute(handle_, number, field, text.data(), kRoom, &length, &unused);
    return Decode(text);
  };
  const auto is = [&](uint16_t field) {
    int64_t answer = 0;
    return Succeeded(text_api_->col_attribute(handle_, number, field, nullptr, 0, &length, &answer)) && answer != 0;
  };
  Described column;
  std::string name(2 * kRoom + 2, '\0');
  int16_t nullable = 1;
  Check(text_api_->describe_col(handle_, number, name.data(), kRoom, &length, &column.type, &column.size,
                                &column.digits, &nullable));
  column.name = connection_->vendor().names_are_labels ? text_of(kLabel) : Decode(name);
  column.type_name = AsciiLower(text_of(kTypeName));
  column.is_unsigned = is(kIsUnsigned);
  column.is_identity = is(kIsAutoUnique);
  column.refuses_null = nullable == 0;
  return column;
}

void Statement::Execute(const std::string& sql) {
  const std::string encoded = Encode(sql);
  Await([&] { return text_api_->exec_direct(handle_, encoded.data(), kEndsWithNul); });
}

void Statement::ListTables(const CatalogName& name) {
  const Arguments in = {Encode(name.catalog), Encode(name.schema), Encode("TABLE,VIEW")};
  Await([&] {
    return text_api_->tables(handle_, OrNull(in.catalog), LengthOf(in.catalog), OrNull(in.schema), LengthOf(in.schema),
                             nullptr, 0, in.table.data(), kEndsWithNul);
  });
}

void Statement::ListPrimaryKey(const CatalogName& name) {
  const Arguments in = {Encode(name.catalog), Encode(name.schema), Encode(name.table)};
  Await([&] {
    return text_api_->primary_keys(handle_, OrNull(in.catalog), LengthOf(in.catalog), OrNull(in.schema),
                                   LengthOf(in.schema), in.table.data(), kEndsWithNul);
  });
}

void Statement::ListUniqueIndexes(const CatalogName& name) {
  constexpr uint16_t kOnlyUnique = 0;
  constexpr uint16_t kQuickly = 0;
  const Arguments in = {Encode(name.catalog), Encode(name.schema), Encode(name.table)};
  Await([&] {
    return text_api_->statistics(handle_, OrNull(in.catalog), LengthOf(in.catalog), OrNull(in.schema),
                                 LengthOf(in.schema), in.table.data(), kEndsWithNul, kOnlyUnique, kQuickly);
  });
}

size_t Statement::ColumnCount() {
  int16_t count = 0;
  // Some drivers first ask the server about a prepared statement here.
  Await([&] { return connection_->api().num_result_cols(handle_, &count); });
  return static_cast<size_t>(count);
}

bool Statement::Fetch() {
  Return code = kSuccess;
  Await([&] { return code = connection_->api().fetch(handle_); });
  if (code == kNoData) return false;
  if (WasCut(code))
    Fail("{}: the driver cut a value of a row short; raise its limit on long values", connection_->place());
  return true;
}

Rows Statement::AllRows() {
  Rows rows;
  const size_t columns = ColumnCount();
  while (columns > 0 && Fetch()) {
    std::vector<std::string>& row = rows.emplace_back();
    for (size_t column = 0; column < columns; ++column)
      row.emplace_back(Read(column, is_wide_ ? CType::kWideText : CType::kText).value_or(""));
  }
  return rows;
}

bool Statement::WasCut(Return code) const {
  if (code == kSuccess) return false;
  connection_->context().CheckInterrupt();
  const Diagnosis diagnosis = connection_->Diagnose(handle_);
  if (Succeeded(code)) return diagnosis.Has("01004") || diagnosis.Has("01S07");
  if (diagnosis.Has("08")) Check(code);
  throw BadCell(fmt::format("the driver cannot give a value ({}); CAST the column in a SELECT", diagnosis.message));
}

std::optional<size_t> Statement::ReadPieces(size_t column, CType type) {
  const size_t terminator = type == CType::kBinary ? 0 : (type == CType::kText ? 1 : 2);
  size_t size = 0;
  size_t room = kFirstPiece;
  // This is the whole size, once the driver has told it.
  size_t promised = 0;
  for (bool is_first = true;; is_first = false) {
    if (cell_.size() < size + room) cell_.resize(size + room);
    char* const piece = cell_.data() + size;
    std::fill_n(piece + room - kSlack, kSlack, '\xFF');
    int64_t left = 0;
    const auto get = [&] { return connection_->api().get_data(handle_, column + 1, type, piece, room, &left); };
    const Return code = is_first ? get() : connection_->watcher().During(handle_, get);
    if (code == kNoData) FailAsCut();
    const bool was_cut = WasCut(code);
    if (left == kNullData && is_first && !was_cut) return std::nullopt;
    if (left < 0 && left != kNoTotal) FailAsCut();
    if (left != kNoTotal) {
      // Each piece tells how much is left. If the total changes, the driver has dropped or repeated something.
      if (promised > 0 && size + static_cast<size_t>(left) != promised) FailAsCut();
      promised = size + static_cast<size_t>(left);
      if (static_cast<size_t>(left) + terminator <= room) {
        if (was_cut) FailAsCut();
        return promised;
      }
    }
    size += DataIn({piece, room}, terminator);
    if (std::max(size, promised) > kLargestCell) throw BadCell("a value is larger than 2 GiB; select a hash of it");
    room = (left == kNoTotal ? size : promised - size) + 2 * kSlack;
    room += room % 2;
  }
}

std::optional<std::string_view> Statement::Read(size_t column, CType type) {
  const std::optional<size_t> size = ReadPieces(column, type);
  if (!size) return std::nullopt;
  if (type != CType::kWideText) return std::string_view(cell_.data(), *size);
  if (*size % 2 != 0) FailAsCut();
  converted_.clear();
  AppendFromWide({cell_.data(), *size}, converted_);
  return converted_;
}

std::optional<double> Statement::ReadDouble(size_t column) {
  double value = 0;
  int64_t length = 0;
  if (WasCut(connection_->api().get_data(handle_, column + 1, CType::kDouble, &value, sizeof(value), &length)))
    FailAsCut();
  return length == kNullData ? std::nullopt : std::optional(value);
}

}  // namespace tieout::odbc
