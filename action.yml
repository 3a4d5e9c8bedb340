name: tieout
description: Runs a suite of checks on your tables, and publishes its summary
inputs:
  suite:
    description: The suite's file
    default: tieout.yaml
  dbt-state:
    description: The folder of production's dbt artifacts. If it is given, tieout dbt runs in place of the suite.
    default: ""
  arguments:
    description: Further flags, one on each line
    default: ""
  comment:
    description: Whether to keep the summary in a comment on the pull request, which needs pull-requests write access
    default: "false"
  tarball:
    description: The path of a tarball of tieout. By default, that of the action's own release is downloaded.
    default: ""
  token:
    description: The token for the download and the comment
    default: ${{ github.token }}
outputs:
  status:
    description: 0 if all checks passed, 1 if any failed, and 2 on an error
    value: ${{ steps.run.outputs.status }}
  reports:
    description: The folder of summary.md, results.xml and report.html
    value: ${{ steps.run.outputs.reports }}
runs:
  using: composite
  steps:
    - id: run
      shell: bash
      run: '"$GITHUB_ACTION_PATH/scripts/github-action"'
      env:
        SUITE: ${{ inputs.suite }}
        DBT_STATE: ${{ inputs.dbt-state }}
        ARGUMENTS: ${{ inputs.arguments }}
        TARBALL: ${{ inputs.tarball }}
        PULL_REQUEST: ${{ inputs.comment == 'true' && github.event.pull_request.number || '' }}
        RELEASE: ${{ github.action_ref }}
        RELEASE_REPOSITORY: ${{ github.action_repository }}
        GH_TOKEN: ${{ inputs.token }}
