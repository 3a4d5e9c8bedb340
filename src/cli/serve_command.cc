#include <cstdlib>

#include "base/error.h"
#include "base/output_file.h"
#include "base/text.h"
#include "cli/command.h"
#include "cli/console.h"
#include "tieout/suite.h"

namespace tieout {
namespace {

class ServeCommand final : public Command {
 public:
  ServeCommand() : Command({"serve", "SUITE.yaml", "Serve pages and a REST API for a suite's checks and anomalies"}) {}

  void Declare(Flags& flags) override {
    flags.Operand("SUITE", path_, "Its datasources are all that callers can reach");
    flags.Heading("Serving (TIEOUT_TOKEN sets the bearer token; else one is made up and printed)");
    flags.Once(
        "--port", "N",
        [&](const std::string& text) { options_.port = static_cast<int>(ParseNumber("--port", text, 0, 65'535)); },
        "0 takes any that is free (8642)");
    flags.Text("--host", "ADDRESS", options_.host, "Where to listen (127.0.0.1)");
    flags.List("--allow-host", "NAMES", options_.host_names,
               "Names that it answers to, beside localhost and IP addresses");
    flags.Text("--store", "PATH", options_.store, "The history (.tieout/history.db beside the suite)");
    flags.Groups({Option::Group::kResources}, settings());
  }

  ExitStatus Run(Job& job) override {
    if (path_.empty()) Fail("tieout serve needs a suite, as in: tieout serve checks.yaml (tieout init writes one)");
    const char* const given = std::getenv("TIEOUT_TOKEN");
    options_.token = given != nullptr ? std::string(Trim(given)) : RandomToken();
    if (options_.token.empty())
      Fail("TIEOUT_TOKEN is empty; give it a long random text, or unset it to have one made up");
    const std::string& host = options_.host;
    const auto announce = [&](int port) {
      if (!host.starts_with("127.") && !Among(host, {"localhost", "::1"}))
        PrintDiagnostic("warning",
                        "other machines can reach this server, and it has no TLS; put it behind a proxy that does");
      OutputFile("-").Write(fmt::format("Serving at http://{}:{}/{}\n",
                                        host.find(':') == std::string::npos ? host : '[' + host + ']', port,
                                        given != nullptr ? "" : "#token=" + options_.token));
    };
    ServeSuite(path_, options_, announce, job);
    return kSame;
  }

 private:
  std::string path_;
  ServerOptions options_;
};

}  // namespace

std::unique_ptr<Command> MakeServeCommand() { return std::make_unique<ServeCommand>(); }

}  // namespace tieout
