name: opa

fields:
  query: text
  modules: files?
  data: files?
  input: value?
policy-field: modules
# The file extensions that OPA loads from a directory. The first is that of policy files.
endings: [.rego, .json, .yaml, .yml]

sources:
  - github: open-policy-agent/opa
    asset: "opa_{os}_{arch}_static"
    checksums: "{asset}.sha256"
    overrides:
      - {versions: "<=0.29.3", asset: "opa_{os}_{arch}"}
      - {platforms: [darwin-amd64], asset: "opa_{os}_{arch}"}
  - conda: opa

version:
  args: [version]
  pattern: '^Version: (\S+)'

capabilities:
  # Rego v1 syntax without `import rego.v1`.
  rego-v1: {versions: ">=1.0.0"}
  v0-compatible: {help: [eval, --help], shows: --v0-compatible}

call:
  - eval
  - --format=json
  # OPA parses a colon in a path as a prefix separator. A file URL escapes it.
  - "--data={modules:url}"
  - "--data={data:url}"
  - {if: input, then: [--stdin-input]}
  - "{args}"
  - --
  - "{query}"
stdin: "{input:json}"

# An undefined query has no result. An error without a code, such as a missing file, is not an engine error,
# nor is a cancelled evaluation or an internal error.
outcome:
  - {exit: 0, value: "stdout#/result/*/expressions/*/value", details: {bindings: "stdout#/result/*/bindings"}}
  - {exit: 2, match: {"stdout#/errors/*/code": ^rego_}, error: compile, reason: "stdout#/errors/*/message"}
  - exit: 2
    match: {"stdout#/errors/*/code": '(?s)\A(?!.*^eval_(?:internal|cancel)_error$).*^eval_'}
    error: eval
    reason: "stdout#/errors/*/message"

volatile:
  query: &impure 'http\.send|time\.now_ns|\b(rand|uuid|net|opa|io|crypto|json\.match_schema|json\.verify_schema)\b\s*[.(\[]|\b(http|time)\s*\['
  modules: *impure
  data: *impure

self-test:
  - name: reads-modules-data-and-input
    inline-files:
      policy.rego: |
        package example
        total := data.base + input.increment
      data.json: {base: 40}
    modules: [policy.rego]
    data: [data.json]
    input: {increment: 2}
    query: data.example.total
    expect: {value: 42}
  - {name: undefined-query, query: data.absent, expect: {values: []}}
  - {name: compile-error, query: absent(1), expect: ERROR, reason: undefined function}
