name: lockstep
description: Builds lockstep, puts it on PATH, and runs a directory's suites on every version of the engine.
inputs:
  directory:
    description: The directory of the suites.
    default: .
  run:
    description: Set this to "false" to install lockstep and run nothing.
    default: "true"
  runners:
    description: Runner SPECs separated by commas. The default is those of lockstep.yaml, or else head, stable and eol.
    default: ""
  only:
    description: The name of the one runner whose cells this job runs.
    default: ""
  shard:
    description: The shard that this job runs, as i/n.
    default: ""
  ignore-lock:
    description: Follow new releases and ignore lockstep.lock.
    default: "false"
  report:
    description: KIND=FILE, separated by commas.
    default: ""
  token:
    description: The token for GitHub's releases API. It is not passed to engines.
    default: ${{ github.token }}
runs:
  using: composite
  steps:
    - name: Install the build dependencies
      id: setup
      shell: bash
      run: |
        "$GITHUB_ACTION_PATH/cmake/setup.sh" build
        sources=$(cd "$GITHUB_ACTION_PATH" && find . -type f -not -path "./.git/*" \
          -print0 | sort -z | xargs -0 sha256sum)
        echo "key=lockstep-$(uname -m)-$(cat /etc/os-release - <<<"$sources" | sha256sum | cut -c1-32)" >>"$GITHUB_OUTPUT"
    - id: cache
      uses: actions/cache@v4
      with:
        path: ${{ runner.temp }}/lockstep/bin
        key: ${{ steps.setup.outputs.key }}
    - name: Build lockstep
      if: steps.cache.outputs.cache-hit != 'true'
      shell: bash
      run: |
        PATH=${XDG_DATA_HOME:-$HOME/.local/share}/lockstep/tools/bin:$PATH
        cmake -S "$GITHUB_ACTION_PATH" -B "$RUNNER_TEMP/lockstep" -G Ninja
        cmake --build "$RUNNER_TEMP/lockstep" --target lockstep_cli
    - name: Put lockstep on PATH
      shell: bash
      run: echo "$RUNNER_TEMP/lockstep/bin" >>"$GITHUB_PATH"
    - name: Run the suites
      if: inputs.run == 'true'
      shell: bash
      env:
        DIRECTORY: ${{ inputs.directory }}
        GITHUB_TOKEN: ${{ inputs.token }}
        LOCKSTEP_RUNNERS: ${{ inputs.runners }}
        LOCKSTEP_ONLY: ${{ inputs.only }}
        LOCKSTEP_SHARD: ${{ inputs.shard }}
        LOCKSTEP_IGNORE_LOCK: ${{ inputs.ignore-lock }}
        LOCKSTEP_REPORT: ${{ inputs.report }}
      run: lockstep run -- "$DIRECTORY"
