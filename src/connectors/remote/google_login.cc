#include "connectors/remote/google_login.h"

#include <openssl/evp.h>
#include <openssl/pem.h>
#include <unistd.h>

#include <ctime>
#include <fstream>
#include <memory>
#include <sstream>

#include "base/error.h"
#include "base/text.h"
#include "connectors/remote/json_answer.h"
#include "connectors/remote/settings.h"

namespace tieout {
namespace {

constexpr const char* kReadScope = "https://www.googleapis.com/auth/devstorage.read_only";
/// A token needs this scope to be exchanged for another.
constexpr const char* kPlatformScope = "https://www.googleapis.com/auth/cloud-platform";

const unsigned char* UnsignedBytes(const std::string& text) {
  return reinterpret_cast<const unsigned char*>(text.data());
}

std::string Base64Url(const std::string& bytes) {
  std::string text((bytes.size() + 2) / 3 * 4 + 1, '\0');
  text.resize(static_cast<size_t>(EVP_EncodeBlock(reinterpret_cast<unsigned char*>(text.data()), UnsignedBytes(bytes),
                                                  static_cast<int>(bytes.size()))));
  return ReplaceAll(ReplaceAll(ReplaceAll(text, '+', "-"), '/', "_"), '=', "");
}

/// Returns the RS256 signature of a text, or nothing if the key cannot be used.
std::optional<std::string> RsaSignature(const std::string& text, const std::string& pem) {
  const std::unique_ptr<BIO, decltype(&BIO_free)> source(BIO_new_mem_buf(pem.data(), static_cast<int>(pem.size())),
                                                         BIO_free);
  // Without this callback, OpenSSL would ask for an encrypted key's password on the terminal.
  pem_password_cb* const no_password = [](char*, int, int, void*) { return 0; };
  const std::unique_ptr<EVP_PKEY, decltype(&EVP_PKEY_free)> key(
      source ? PEM_read_bio_PrivateKey(source.get(), nullptr, no_password, nullptr) : nullptr, EVP_PKEY_free);
  const std::unique_ptr<EVP_MD_CTX, decltype(&EVP_MD_CTX_free)> signer(EVP_MD_CTX_new(), EVP_MD_CTX_free);
  if (!key || !signer || EVP_DigestSignInit(signer.get(), nullptr, EVP_sha256(), nullptr, key.get()) != 1)
    return std::nullopt;
  auto size = static_cast<size_t>(EVP_PKEY_get_size(key.get()));
  std::string signature(size, '\0');
  if (EVP_DigestSign(signer.get(), reinterpret_cast<unsigned char*>(signature.data()), &size, UnsignedBytes(text),
                     text.size()) != 1)
    return std::nullopt;
  return signature.substr(0, size);
}

/// Gets tokens as a file of credentials describes.
class CredentialsFile {
 public:
  CredentialsFile(WebSession& session, std::string store, std::string origin)
      : session_(&session), store_(std::move(store)), origin_(std::move(origin)) {}

  std::string Read(const std::string& path) const {
    const std::ifstream file(path);
    if (!file) Fail("{}: cannot read a file of credentials ({}); check {}", store_, SystemReason(), origin_);
    return (std::ostringstream() << file.rdbuf()).str();
  }

  IssuedToken Issue(const nlohmann::json& login) const {
    const std::string impersonation = TextAt(login, "/service_account_impersonation_url");
    if (impersonation.empty()) return IssueOwn(login, kReadScope);
    const nlohmann::json& source = ValueAt(login, "/source_credentials");
    const std::string own = IssueOwn(source.is_null() ? login : source, kPlatformScope).text;
    nlohmann::json wish = {{"scope", nlohmann::json::array({kReadScope})}};
    if (!ValueAt(login, "/delegates").empty()) wish["delegates"] = ValueAt(login, "/delegates");
    const WebReply reply =
        session_->Send(store_, {.url = impersonation,
                                .headers = {"Authorization: Bearer " + own, "Content-Type: application/json"},
                                .body = wish.dump()});
    const std::string token = TextAt(JsonIn(reply.body), "/accessToken");
    if (token.empty()) {
      Fail("{}: {} does not let you act as the service account (status {}); check {}", store_, ServerOf(impersonation),
           reply.status, origin_);
    }
    return {.text = token};
  }

 private:
  IssuedToken IssueOwn(const nlohmann::json& login, const std::string& scope) const {
    const auto text = [&](const char* pointer) { return TextAt(login, pointer); };
    const std::string type = text("/type");
    std::string url = text(type == "external_account" ? "/token_url" : "/token_uri");
    if (url.empty()) url = "https://oauth2.googleapis.com/token";
    std::string form;
    if (type == "service_account") {
      form = FormOf(
          {{"grant_type", "urn:ietf:params:oauth:grant-type:jwt-bearer"}, {"assertion", Assertion(login, url, scope)}});
    } else if (type == "authorized_user") {
      form = FormOf({{"grant_type", "refresh_token"},
                     {"client_id", text("/client_id")},
                     {"client_secret", text("/client_secret")},
                     {"refresh_token", text("/refresh_token")}});
    } else if (type == "external_account") {
      form = FormOf({{"grant_type", "urn:ietf:params:oauth:grant-type:token-exchange"},
                     {"audience", text("/audience")},
                     {"scope", kPlatformScope},
                     {"requested_token_type", "urn:ietf:params:oauth:token-type:access_token"},
                     {"subject_token_type", text("/subject_token_type")},
                     {"subject_token", SubjectToken(ValueAt(login, "/credential_source"))}});
    } else {
      RefuseKind();
    }
    return RequestToken(*session_, store_, {.url = url, .body = form}, origin_);
  }

  std::string Assertion(const nlohmann::json& login, const std::string& audience, const std::string& scope) const {
    const std::time_t now = std::time(nullptr);
    const nlohmann::json header = {{"alg", "RS256"}, {"typ", "JWT"}, {"kid", TextAt(login, "/private_key_id")}};
    const nlohmann::json claims = {{"iss", TextAt(login, "/client_email")},
                                   {"scope", scope},
                                   {"aud", audience},
                                   {"iat", now},
                                   {"exp", now + 3600}};
    const std::string text = Base64Url(header.dump()) + '.' + Base64Url(claims.dump());
    const std::optional<std::string> signature = RsaSignature(text, TextAt(login, "/private_key"));
    if (!signature) Fail("{}: the private key in {} is damaged; download the key again", store_, origin_);
    return text + '.' + Base64Url(*signature);
  }

  /// Returns the token of another provider, such as a CI service, which Google exchanges for its own.
  std::string SubjectToken(const nlohmann::json& source) const {
    WebRequest request{.url = TextAt(source, "/url")};
    const std::string path = TextAt(source, "/file");
    if ((path.empty() && request.url.empty()) || source.contains("environment_id")) RefuseKind();
    for (const auto& [name, value] : ValueAt(source, "/headers").items())
      request.headers.push_back(name + ": " + TextAt(value, ""));
    const std::string content = path.empty() ? session_->Send(store_, request).body : Read(path);
    const std::string member = TextAt(source, "/format/subject_token_field_name");
    if (member.empty()) return std::string(Trim(content));
    const nlohmann::json members = JsonIn(content);
    return members.contains(member) ? TextAt(members.at(member), "") : "";
  }

  [[noreturn]] void RefuseKind() const {
    Fail(
        "{}: {} holds no credentials of a kind that tieout reads; name a service account's key, or set "
        "GOOGLE_OAUTH_ACCESS_TOKEN to what gcloud auth print-access-token prints",
        store_, origin_);
  }

  WebSession* session_;
  std::string store_;
  std::string origin_;
};

IssuedToken TokenOfThisMachine(WebSession& session, const std::string& store, const std::string& host) {
  const WebRequest request{.url = "http://" + host + "/computeMetadata/v1/instance/service-accounts/default/token",
                           .headers = {"Metadata-Flavor: Google"}};
  try {
    return RequestToken(session, store, request, "this machine's service account");
  } catch (const Error&) {
    // Outside Google's cloud there is no such server, and a public bucket needs no token.
    return {};
  }
}

}  // namespace

GoogleLogin FindGoogleLogin(WebSession& session, const std::string& store, bool is_emulator) {
  std::string path = FirstVariable({"GOOGLE_APPLICATION_CREDENTIALS"});
  // The variable's value is never shown, since it is often mistaken for the place of the key itself.
  std::string origin = "GOOGLE_APPLICATION_CREDENTIALS";
  if (path.empty() && !is_emulator) {
    const std::string folder = FirstVariable({"CLOUDSDK_CONFIG"});
    const std::string own = (folder.empty() ? FirstVariable({"HOME"}) + "/.config/gcloud" : folder) +
                            "/application_default_credentials.json";
    if (access(own.c_str(), F_OK) == 0) path = origin = own;
  }
  if (!path.empty()) {
    const CredentialsFile file(session, store, origin);
    return {.origin = origin, .issuer = [file, path] { return file.Issue(JsonIn(file.Read(path))); }};
  }
  GoogleLogin login{.origin = origin + ", or run gcloud auth application-default login", .issuer = {}};
  std::string host = FirstVariable({"GCE_METADATA_HOST"});
  if (host.empty() && !is_emulator) host = "metadata.google.internal";
  if (!host.empty()) login.issuer = [&session, store, host] { return TokenOfThisMachine(session, store, host); };
  return login;
}

}  // namespace tieout
