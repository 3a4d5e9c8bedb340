#pragma once

#include <cstdint>
#include <string>

namespace tieout::odbc {

// This is the part of ODBC 3 that tieout uses, as unixODBC lays it out on a 64-bit machine. It is declared here so that
// building needs no unixODBC, and so that running uses the system's own, which knows the user's drivers.

using Handle = void*;
using Return = int16_t;

inline constexpr Return kSuccess = 0;
inline constexpr Return kSuccessWithInfo = 1;
inline constexpr Return kNoData = 100;
constexpr bool Succeeded(Return code) { return code == kSuccess || code == kSuccessWithInfo; }

enum class HandleKind : int16_t { kEnvironment = 1, kConnection = 2, kStatement = 3 };

/// These stand in place of a length.
inline constexpr int64_t kNullData = -1;
inline constexpr int16_t kEndsWithNul = -3;
inline constexpr int64_t kNoTotal = -4;

/// The forms in which a cell can be asked for. Wide text is UTF-16.
enum class CType : int16_t { kText = 1, kDouble = 8, kBinary = -2, kWideText = -8 };

/// The types by which a driver describes a column.
enum SqlType : int16_t {
  kUnknownType = 0,
  kChar = 1,
  kNumeric = 2,
  kDecimal = 3,
  kInteger = 4,
  kSmallint = 5,
  kFloat = 6,
  kReal = 7,
  kDouble = 8,
  kVarchar = 12,
  kBoolean = 16,
  kDate = 91,
  kTime = 92,
  kTimestamp = 93,
  kTimestampWithZone = 95,
  kFirstInterval = 101,
  kLastInterval = 113,
  kLongVarchar = -1,
  kBinary = -2,
  kVarbinary = -3,
  kLongVarbinary = -4,
  kBigint = -5,
  kTinyint = -6,
  kBit = -7,
  kWideChar = -8,
  kWideVarchar = -9,
  kWideLongVarchar = -10,
  kGuid = -11,
  kDb2Graphic = -95,
  kDb2Vargraphic = -96,
  kDb2LongVargraphic = -97,
  kDb2Blob = -98,
  kDb2Clob = -99,
  kDb2Dbclob = -350,
  kDb2Decfloat = -360,
  kDb2Xml = -370,
  kSqlServerUdt = -151,
  kSqlServerXml = -152,
  kSqlServerTime = -154,
  kSqlServerTimestampOffset = -155,
};

/// The functions that take or give text. Each exists for narrow text, and with a W after its name for wide text.
struct TextApi {
  Return (*prepare)(Handle statement, const void* sql, int32_t length);
  Return (*exec_direct)(Handle statement, const void* sql, int32_t length);
  Return (*describe_col)(Handle statement, uint16_t column, void* name, int16_t room, int16_t* length, int16_t* type,
                         uint64_t* size, int16_t* digits, int16_t* nullable);
  Return (*col_attribute)(Handle statement, uint16_t column, uint16_t field, void* text, int16_t room, int16_t* length,
                          int64_t* number);
  Return (*tables)(Handle statement, const void* catalog, int16_t, const void* schema, int16_t, const void* table,
                   int16_t, const void* kinds, int16_t);
  Return (*primary_keys)(Handle statement, const void* catalog, int16_t, const void* schema, int16_t, const void* table,
                         int16_t);
  Return (*statistics)(Handle statement, const void* catalog, int16_t, const void* schema, int16_t, const void* table,
                       int16_t, uint16_t which_indexes, uint16_t accuracy);
};

/// The driver manager's functions.
struct Api {
  /// Loads the driver manager once. If it is missing, throws an error that begins with `place`.
  static const Api& Load(const std::string& place);

  Return (*alloc_handle)(HandleKind kind, Handle parent, Handle* handle);
  Return (*free_handle)(HandleKind kind, Handle handle);
  Return (*set_env_attr)(Handle environment, int32_t attribute, uintptr_t value, int32_t length);
  Return (*set_connect_attr)(Handle connection, int32_t attribute, uintptr_t value, int32_t length);
  Return (*driver_connect)(Handle connection, void* window, const char* text, int16_t length, char* completed,
                           int16_t room, int16_t* completed_length, uint16_t prompting);
  Return (*disconnect)(Handle connection);
  Return (*get_info)(Handle connection, uint16_t what, void* value, int16_t room, int16_t* length);
  Return (*end_tran)(HandleKind kind, Handle handle, int16_t how);
  Return (*get_diag_rec)(HandleKind kind, Handle handle, int16_t record, char* state, int32_t* code, char* message,
                         int16_t room, int16_t* length);
  Return (*num_result_cols)(Handle statement, int16_t* count);
  Return (*fetch)(Handle statement);
  Return (*get_data)(Handle statement, uint16_t column, CType type, void* value, int64_t room, int64_t* length);
  Return (*cancel)(Handle statement);
  TextApi narrow;
  TextApi wide;
};

}  // namespace tieout::odbc
