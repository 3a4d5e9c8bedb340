#include "base/error.h"
#include "cli/command.h"
#include "tieout/dbt.h"

namespace tieout {
namespace {

class DbtCommand final : public Command {
 public:
  DbtCommand() : Command({"dbt", "--state FOLDER", "Compare the dbt models that a branch affects with production"}) {}

  void Declare(Flags& flags) override {
    flags.Heading("Project");
    flags.Text("--state", "FOLDER", project_.state, "Holds the manifest.json of production");
    flags.Text("--project-dir", "FOLDER", project_.project_dir, "Holds dbt_project.yml (the working folder)");
    flags.Text("--target-path", "FOLDER", project_.target_path, "Holds the branch's manifest.json (target)");
    flags.Heading("Connections");
    flags.Text("--profiles-dir", "FOLDER", project_.profiles_dir, "Holds profiles.yml (where dbt looks)");
    flags.Text("--profile", "NAME", project_.profile, "The profile, in place of the project's");
    flags.Text("-t,--target", "NAME", project_.target, "The target in which the branch was built");
    flags.Text("--state-target", "NAME", project_.state_target, "The target that reaches production, if it is another");
    flags.Text("--uri", "URL", project_.uri, "The connection, in place of the target's");
    flags.Text("--state-uri", "URL", project_.state_uri, "The connection to production, if it is another");
    flags.Groups({Option::Group::kSuite, Option::Group::kReports, Option::Group::kResources}, settings());
  }

  ExitStatus Run(Job& job) override {
    if (project_.state.empty()) Fail("tieout dbt needs production's artifacts, as in: tieout dbt --state prod-target");
    return Conclude(RunDbt(project_, settings().suite, job));
  }

 private:
  DbtOptions project_;
};

}  // namespace

std::unique_ptr<Command> MakeDbtCommand() { return std::make_unique<DbtCommand>(); }

}  // namespace tieout
