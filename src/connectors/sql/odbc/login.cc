#include "connectors/sql/odbc/login.h"

#include <algorithm>
#include <array>

#include "base/connection_string.h"
#include "base/error.h"
#include "base/text.h"
#include "base/unicode.h"
#include "base/url.h"
#include "connectors/sql/client/connecting.h"

namespace tieout::odbc {
namespace {

constexpr int32_t kOdbcVersion = 200;
constexpr int32_t kLoginTimeout = 103;
constexpr uint16_t kNoPrompt = 0;
constexpr int16_t kRollBack = 1;

std::string Scrub(std::string message, const std::vector<std::string>& secrets) {
  constexpr std::string_view kMask = "***";
  for (const std::string& secret : secrets) {
    for (size_t at = message.find(secret); at != std::string::npos; at = message.find(secret, at + kMask.size()))
      message.replace(at, secret.size(), kMask);
  }
  return message;
}

std::string_view AdviceFor(const Diagnosis& diagnosis) {
  if (diagnosis.Has("IM002")) return "odbcinst -q -s lists the data sources, and odbcinst -q -d the drivers";
  if (diagnosis.message.find("Can't open lib") != std::string::npos)
    return "install that driver and the libraries that it needs, or name one that odbcinst -q -d lists";
  if (diagnosis.Has("28")) return "check UID and PWD";
  return "check the connection string, and that the server is up";
}

}  // namespace

Address Address::Parse(const std::string& location) {
  Address address{.connection_string = {}, .masked = MaskUrl(location), .secrets = {}};
  const ConnectionString parsed = IsOdbcLocation(location) ? ConnectionString::Parse(location) : ConnectionString();
  if (!parsed.fault.empty()) Fail("{}: {}", address.masked, parsed.fault);
  if (parsed.attributes.empty())
    Fail("{}: a connection string must follow odbc:, as in odbc:DSN=name#table", address.masked);
  address.connection_string = parsed.address.substr(parsed.address.find(':') + 1);
  for (const auto& [name, value, is_secret] : parsed.attributes) {
    if (is_secret && !value.empty())
      address.secrets.insert(address.secrets.end(), {ReplaceAll(value, '}', "}}"), value});
    // SQLite's driver would create a file that is missing.
    if (EqualsIgnoringAsciiCase(name, "driver") && AsciiLower(value).find("sqlite") != std::string::npos)
      address.connection_string += ";NoCreat=1";
  }
  return address;
}

Diagnosis Diagnosis::Of(const Api& api, HandleKind kind, Handle handle, const Address& address) {
  constexpr int16_t kMostRecords = 8;
  Diagnosis diagnosis;
  std::vector<std::string> messages;
  for (int16_t record = 1; record <= kMostRecords; ++record) {
    std::array<char, 8> state = {};
    std::array<char, 2048> text = {};
    int32_t code = 0;
    int16_t length = 0;
    if (!Succeeded(api.get_diag_rec(kind, handle, record, state.data(), &code, text.data(), text.size() - 1, &length)))
      break;
    diagnosis.states.emplace_back(state.data());
    std::string message = SqueezeWhitespace(Scrub(text.data(), address.secrets));
    if (std::ranges::count(messages, message) == 0) messages.push_back(std::move(message));
  }
  diagnosis.message = messages.empty() ? "the driver gives no reason" : Join(messages, " ");
  return diagnosis;
}

bool Diagnosis::Has(std::string_view state_prefix) const {
  return std::ranges::any_of(states, [&](const std::string& state) { return state.starts_with(state_prefix); });
}

Login::Login(const Address& address) : api_(&Api::Load(address.masked)) {
  const auto allocate = [&](HandleKind kind, Handle parent) {
    Handle handle = nullptr;
    if (!Succeeded(api_->alloc_handle(kind, parent, &handle)))
      Fail("{}: the ODBC driver manager does not start; check its installation with odbcinst -j", address.masked);
    return std::shared_ptr<void>(handle, [api = api_, kind](Handle own) { api->free_handle(kind, own); });
  };
  environment_ = allocate(HandleKind::kEnvironment, nullptr);
  api_->set_env_attr(environment_.get(), kOdbcVersion, 3, 0);
  connection_ = allocate(HandleKind::kConnection, environment_.get());
  api_->set_connect_attr(handle(), kLoginTimeout, kConnectTimeoutSeconds, 0);
  if (!Succeeded(api_->driver_connect(handle(), nullptr, address.connection_string.c_str(), kEndsWithNul, nullptr, 0,
                                      nullptr, kNoPrompt))) {
    const Diagnosis diagnosis = Diagnosis::Of(*api_, HandleKind::kConnection, handle(), address);
    Fail("{}: cannot connect ({}); {}", address.masked, diagnosis.message, AdviceFor(diagnosis));
  }
  session_ = std::shared_ptr<void>(handle(), [api = api_](Handle own) {
    api->end_tran(HandleKind::kConnection, own, kRollBack);
    api->disconnect(own);
  });
}

Return Login::RollBack() const { return api_->end_tran(HandleKind::kConnection, handle(), kRollBack); }

}  // namespace tieout::odbc
