# The cross-version matrix, one job for each runner. To use it in a policy repository, copy it, set SUITES, and
# replace each `uses: ./` with the location of this action, as in `uses: OWNER/lockstep@REF`.
name: nightly
on:
  schedule:
    - cron: "17 3 * * *"
  workflow_dispatch:
permissions:
  contents: read
env:
  SUITES: examples/policies

jobs:
  # Preparing a runner runs its profile's self-test, so an incompatible upstream change fails this job.
  self-test:
    name: Self-test against upstream's main branch
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - uses: ./
        with:
          run: "false"
      - run: lockstep runners "$SUITES" --ignore-lock --runner head@main

  plan:
    runs-on: ubuntu-24.04
    outputs:
      matrix: ${{ steps.resolve.outputs.matrix }}
    steps:
      - uses: actions/checkout@v4
      - uses: ./
        with:
          run: "false"
      - name: Resolve the versions once, for all jobs
        id: resolve
        env:
          GITHUB_TOKEN: ${{ github.token }}
        run: |
          matrix=$(lockstep matrix "$SUITES" --ignore-lock)
          echo "matrix=$matrix" >>"$GITHUB_OUTPUT"

  run:
    name: ${{ matrix.name }} ${{ matrix.version }} (${{ matrix.shard }})
    needs: plan
    runs-on: ubuntu-24.04
    strategy:
      fail-fast: false
      matrix: ${{ fromJSON(needs.plan.outputs.matrix) }}
    env:
      LOCKSTEP_NO_ANNOTATIONS: "true" # the report job writes the annotations
    steps:
      - uses: actions/checkout@v4
      - uses: ./
        with:
          directory: ${{ env.SUITES }}
          runners: ${{ matrix.runners }}
          only: ${{ matrix.name }}
          shard: ${{ matrix.shard }}
          ignore-lock: "true"
          report: json=part-${{ strategy.job-index }}.json
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: part-${{ strategy.job-index }}
          path: part-*.json

  report:
    needs: run
    if: ${{ !cancelled() }}
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - uses: ./
        with:
          run: "false"
      - uses: actions/download-artifact@v4
        with:
          pattern: part-*
          merge-multiple: true
      - run: lockstep merge part-*.json --report json=nightly.json --report html=nightly.html
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: nightly
          path: nightly.*
