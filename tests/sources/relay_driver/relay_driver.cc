// An ADBC driver that passes each request to a test's own server, which plays a warehouse and its driver.
//
// A request is its verb, its SQL, and the name and value of each option, all ending in a zero byte. The answer is a
// line with the announced number of rows, followed by an Arrow stream; or else "!" and a message.

#include <arrow-adbc/adbc.h>
#include <arrow/buffer.h>
#include <arrow/c/bridge.h>
#include <arrow/io/memory.h>
#include <arrow/ipc/reader.h>
#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <cstdlib>
#include <cstring>
#include <memory>
#include <string>

namespace {

/// A connection and its statements each start with a copy of their database's.
struct State {
  std::string options;
  std::string sql;
};

template <typename Object>
State& StateOf(Object* object) {
  return *static_cast<State*>(object->private_data);
}

template <typename Object>
AdbcStatusCode Create(Object* object, AdbcError* /*error*/) {
  object->private_data = new State;
  return ADBC_STATUS_OK;
}

template <typename Object>
AdbcStatusCode Release(Object* object, AdbcError* /*error*/) {
  delete &StateOf(object);
  object->private_data = nullptr;
  return ADBC_STATUS_OK;
}

std::string Exchange(const std::string& request) {
  const char* const port = std::getenv("TIEOUT_RELAY_PORT");
  if (port == nullptr) return "!TIEOUT_RELAY_PORT is not set";
  sockaddr_in address = {};
  address.sin_family = AF_INET;
  address.sin_port = htons(static_cast<uint16_t>(std::stoi(port)));
  address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
  const int server = socket(AF_INET, SOCK_STREAM, 0);
  std::string answer;
  if (connect(server, reinterpret_cast<sockaddr*>(&address), sizeof address) == 0 &&
      write(server, request.data(), request.size()) == std::ssize(request) && shutdown(server, SHUT_WR) == 0) {
    std::array<char, 4096> block = {};
    for (ssize_t size = 0; (size = read(server, block.data(), block.size())) > 0;)
      answer.append(block.data(), static_cast<size_t>(size));
  }
  close(server);
  return answer.empty() ? "!the test's server gave no answer" : answer;
}

/// Returns null, and fills in `error`, if the server refuses.
std::shared_ptr<arrow::RecordBatchReader> Ask(const std::string& verb, const State& state, int64_t* rows,
                                              AdbcError* error) {
  const std::string answer = Exchange(verb + '\0' + state.sql + '\0' + state.options);
  if (answer.starts_with('!')) {
    error->message = strdup(answer.c_str() + 1);
    error->release = [](AdbcError* released) {
      std::free(released->message);
      released->message = nullptr;
      released->release = nullptr;
    };
    return nullptr;
  }
  if (rows != nullptr) *rows = std::stoll(answer);
  const std::shared_ptr<arrow::Buffer> stream = arrow::Buffer::FromString(answer.substr(answer.find('\n') + 1));
  return arrow::ipc::RecordBatchStreamReader::Open(std::make_shared<arrow::io::BufferReader>(stream)).ValueOrDie();
}

AdbcStatusCode StatusOf(bool is_ok) { return is_ok ? ADBC_STATUS_OK : ADBC_STATUS_IO; }

}  // namespace

extern "C" AdbcStatusCode AdbcDriverInit(int version, void* table, AdbcError* /*error*/) {
  if (version != ADBC_VERSION_1_1_0) return ADBC_STATUS_NOT_IMPLEMENTED;
  AdbcDriver& driver = *static_cast<AdbcDriver*>(table);
  driver = {};
  driver.DatabaseNew = Create<AdbcDatabase>;
  driver.DatabaseRelease = Release<AdbcDatabase>;
  driver.ConnectionNew = Create<AdbcConnection>;
  driver.ConnectionRelease = Release<AdbcConnection>;
  driver.StatementRelease = Release<AdbcStatement>;
  driver.DatabaseSetOption = [](AdbcDatabase* database, const char* name, const char* value, AdbcError*) {
    StateOf(database).options += std::string(name) + '\0' + value + '\0';
    return StatusOf(true);
  };
  driver.DatabaseInit = [](AdbcDatabase* database, AdbcError* error) {
    return StatusOf(Ask("open", StateOf(database), nullptr, error) != nullptr);
  };
  driver.ConnectionInit = [](AdbcConnection* connection, AdbcDatabase* database, AdbcError*) {
    StateOf(connection) = StateOf(database);
    return StatusOf(true);
  };
  driver.StatementNew = [](AdbcConnection* connection, AdbcStatement* statement, AdbcError*) {
    statement->private_data = new State(StateOf(connection));
    return StatusOf(true);
  };
  driver.StatementSetSqlQuery = [](AdbcStatement* statement, const char* sql, AdbcError*) {
    StateOf(statement).sql = sql;
    return StatusOf(true);
  };
  driver.StatementExecuteQuery = [](AdbcStatement* statement, ArrowArrayStream* out, int64_t* rows, AdbcError* error) {
    const std::shared_ptr<arrow::RecordBatchReader> reader = Ask("run", StateOf(statement), rows, error);
    return StatusOf(reader && arrow::ExportRecordBatchReader(reader, out).ok());
  };
  driver.StatementExecuteSchema = [](AdbcStatement* statement, ArrowSchema* out, AdbcError* error) {
    const std::shared_ptr<arrow::RecordBatchReader> reader = Ask("describe", StateOf(statement), nullptr, error);
    return StatusOf(reader && arrow::ExportSchema(*reader->schema(), out).ok());
  };
  return ADBC_STATUS_OK;
}
