name: jq
tag-prefix: jq-

fields:
  filter: text
  input: value?

sources:
  - github: jqlang/jq
    asset: "jq-{os}-{arch}"
    os: {darwin: macos}
    checksums: sha256sum.txt
    overrides:
      - {versions: "<1.7rc1", asset: "jq-{os}{arch}", os: {darwin: osx-amd}, arch: {amd64: "64"}}
  - conda: jq

version:
  args: [--version]
  pattern: 'jq-(\S+)'

capabilities:
  regex: {trial: {filter: '"a" | test("a")'}}
  exact-numbers: {trial: {filter: "100000000000000000001", expect: {value: 100000000000000000001}}}

call:
  # jq parses a filter that starts with a dash as an option, and 1.6 accepts no filter after --. Such a filter is passed
  # through a pipe. Other filters are not, because --from-file changes the directory of relative imports.
  - if: filter
    matches: '\A-'
    then: [/bin/sh, -c, 'exec 3<&0; printf %s "$0" | "$@" --from-file /dev/fd/4 4<&0 <&3', "{filter}"]
  - "{program}"
  - --compact-output
  - {if: input, else: [--null-input]}
  - "{args}"
  - {if: filter, matches: '\A-', else: ["{filter}"]}
stdin: "{input:json5}"
# jq loads definitions from $HOME/.jq, which would be an input that no case names.
env: {HOME: /nonexistent}

# Exit status 2 is a usage error. It indicates a wrong command line, not an engine error, so no rule matches it.
# Nor does one match a missing module file.
outcome:
  - {exit: 0, value: stdout}
  - {exit: 3, match: {stderr: '(?s)\A(?!jq: error: module not found)jq: (?:error: )?(.*)'}, error: compile}
  - {exit: 5, match: {stderr: '(?s)^jq: error \(at [^)]*\):? (.*)'}, error: run}
  # For input that it cannot parse, jq 1.6 exits with 4 and later releases with 5.
  - {exit: [4, 5], match: {stderr: '^(?:jq: )?(parse error: .*)'}, error: run}
  - {exit: 5, error: run}

volatile:
  filter: '\b(now|env|ENV|import|include|modulemeta|get_search_list)\b'

# These cases test `call` and `outcome`, which a linked library does not use.
self-test-libraries: false
self-test:
  - {name: reads-input, filter: .a + 1, input: {a: 1}, expect: {value: 2}}
  - {name: multiple-results-without-input, filter: "-1, .", expect: {values: [-1, null]}}
  - {name: compile-error, filter: "1 +", expect: ERROR}
  - {name: runtime-error, filter: error("known message"), expect: ERROR, reason: known message}
