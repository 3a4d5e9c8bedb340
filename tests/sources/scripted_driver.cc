// An ODBC driver that plays the script which its connection string names, as test_odbc_vendors.py writes it. It stands
// in for servers that cannot be installed, and for drivers that cut values. It serves one connection.

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <fstream>
#include <nlohmann/json.hpp>
#include <string>

namespace {

using Json = nlohmann::json;

constexpr int16_t kSuccess = 0;
constexpr int16_t kWarning = 1;
constexpr int16_t kError = -1;
constexpr int16_t kNoData = 100;

Json script;
std::string last_state;

struct Statement {
  Json result = {{"columns", Json::array()}, {"rows", Json::array()}};
  size_t rows_fetched = 0;
  size_t column = 0;
  size_t given = 0;
};

int16_t Report(int16_t code, const char* state) {
  last_state = state;
  return code;
}

/// Logs the statement, and takes the result of the first answer whose words it holds.
int16_t Run(Statement* statement, const char16_t* wide) {
  const std::u16string_view sql(wide);
  const std::string narrow(sql.begin(), sql.end());
  std::ofstream(script["log"].get<std::string>(), std::ios::app) << narrow << '\n';
  for (const Json& answer : script["answers"]) {
    if (narrow.find(answer["words"].get<std::string>()) == std::string::npos) continue;
    statement->result = answer;
    break;
  }
  return kSuccess;
}

void PutWide(const std::string& text, char16_t* to) { *std::ranges::copy(text, to).out = 0; }

}  // namespace

// NOLINTBEGIN(readability-identifier-naming, readability-function-size): ODBC gives the names and the parameters.
extern "C" {

int16_t SQLAllocHandle(int16_t /*kind*/, void* /*parent*/, Statement** handle) {
  *handle = new Statement;
  return kSuccess;
}

int16_t SQLFreeHandle(int16_t /*kind*/, Statement* handle) {
  delete handle;
  return kSuccess;
}

int16_t SQLSetEnvAttr() { return kSuccess; }
int16_t SQLSetConnectAttr() { return kSuccess; }
int16_t SQLEndTran() { return kSuccess; }
int16_t SQLDisconnect() { return kSuccess; }

int16_t SQLDriverConnect(void* /*connection*/, void* /*window*/, const char* text) {
  script = Json::parse(std::ifstream(std::strstr(text, "Script=") + std::strlen("Script=")));
  return script.contains("refusal") ? Report(kError, "28000") : kSuccess;
}

int16_t SQLGetInfo(void* /*connection*/, uint16_t what, char* value) {
  constexpr uint16_t kDbmsName = 17;
  constexpr uint16_t kOdbcVersion = 77;
  if (what != kDbmsName && what != kOdbcVersion) return kError;
  const std::string text = what == kDbmsName ? script["dbms"].get<std::string>() : "03.52";
  std::memcpy(value, text.c_str(), text.size() + 1);
  return kSuccess;
}

int16_t SQLGetDiagRec(int16_t /*kind*/, void* /*handle*/, int16_t record, char* state, int32_t* code, char* message,
                      int16_t /*room*/, int16_t* length) {
  if (record > 1 || last_state.empty()) return kNoData;
  const std::string text = script.value("refusal", "state " + last_state);
  std::memcpy(state, last_state.c_str(), last_state.size() + 1);
  std::memcpy(message, text.c_str(), text.size() + 1);
  *code = 0;
  if (length != nullptr) *length = static_cast<int16_t>(text.size());
  return kSuccess;
}

// The driver manager reads the records only of a driver that has this function.
int16_t SQLGetDiagField() { return kNoData; }

int16_t SQLPrepareW(Statement* statement, const char16_t* sql) { return Run(statement, sql); }
int16_t SQLExecDirectW(Statement* statement, const char16_t* sql) { return Run(statement, sql); }

int16_t SQLNumResultCols(Statement* statement, int16_t* count) {
  *count = static_cast<int16_t>(statement->result["columns"].size());
  return kSuccess;
}

int16_t SQLDescribeColW(Statement* statement, uint16_t number, char16_t* name, int16_t /*room*/, int16_t* /*length*/,
                        int16_t* type, uint64_t* size, int16_t* digits) {
  const Json& column = statement->result["columns"][number - 1];
  PutWide(column["name"], name);
  *type = column["type"];
  *size = column["size"];
  *digits = column["digits"];
  return kSuccess;
}

int16_t SQLColAttributeW(Statement* statement, uint16_t number, uint16_t field, char16_t* text, int16_t /*room*/,
                         int16_t* /*length*/, int64_t* answer) {
  constexpr uint16_t kIsUnsigned = 8;
  const std::string type_name = statement->result["columns"][number - 1]["type_name"];
  if (text != nullptr) PutWide(type_name, text);
  *answer = static_cast<int64_t>(field == kIsUnsigned && type_name == "tinyint");
  return kSuccess;
}

int16_t SQLFetch(Statement* statement) {
  statement->column = 0;
  return statement->rows_fetched++ < statement->result["rows"].size() ? kSuccess : kNoData;
}

int16_t SQLGetData(Statement* statement, uint16_t number, int16_t type, char* to, int64_t room, int64_t* left) {
  const Json& forms = statement->result["rows"][statement->rows_fetched - 1][number - 1];
  const std::string habit = script["habit"];
  if (statement->column != number || habit == "starts again") statement->given = 0;
  statement->column = number;
  *left = -1;
  if (forms.is_null()) return kSuccess;
  if (!forms.contains(std::to_string(type))) return Report(kError, "07006");
  if (statement->given > 0 && habit.starts_with("gives one piece")) return kNoData;

  const auto bytes = forms[std::to_string(type)].get<std::vector<uint8_t>>();
  const size_t terminator = type == 1 ? 1 : (type == -8 ? 2 : 0);
  const size_t rest = bytes.size() - statement->given;
  size_t size = std::min(rest, static_cast<size_t>(room) - terminator);
  const bool splits_a_pair = terminator == 2 && size < rest && (bytes[statement->given + size - 1] & 0xFC) == 0xD8;
  if (splits_a_pair && habit == "keeps pairs whole") size -= 2;
  std::fill_n(std::copy_n(bytes.begin() + statement->given, size, to), terminator, 0);
  statement->given += size;
  *left = static_cast<int64_t>(habit == "understates" ? size : rest);
  if (size < rest && habit.ends_with("no total")) *left = -4;
  if (habit == "drops a fraction" && number > 1) return Report(kWarning, "01S07");
  return size < rest ? Report(kWarning, "01004") : kSuccess;
}

}  // extern "C"
// NOLINTEND(readability-identifier-naming, readability-function-size)
