# Copy to .github/workflows/, and put the repository that holds tieout in place of OWNER/tieout.
name: tieout
on:
  pull_request:
  schedule:
    - cron: "17 3 * * *"

permissions:
  contents: read
  pull-requests: write

jobs:
  checks:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      # With the history kept, reports say what changed, and volumetric and anomaly checks find their earlier runs.
      - uses: actions/cache@v4
        with:
          path: .tieout
          key: tieout-${{ github.run_id }}
          restore-keys: tieout-
      - id: tieout
        uses: OWNER/tieout@v0.1.0
        with:
          suite: checks.yaml
          comment: true
        env:
          WAREHOUSE_URL: ${{ secrets.WAREHOUSE_URL }}
      - if: failure()
        uses: actions/upload-artifact@v4
        with:
          name: tieout-report
          path: ${{ steps.tieout.outputs.reports }}
