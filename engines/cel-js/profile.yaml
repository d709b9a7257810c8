name: cel-js
tag-prefix: ""

fields:
  expr: text
  bindings: value?
  container: text?
rejects: [MISSING]
volatile: {}

sources:
  - list: [npm, view, --json, "@marcbachmann/cel-js", versions]
    install: [npm, install, "--prefix={dir}", --package-lock, --ignore-scripts, --no-audit, --no-fund,
              "@marcbachmann/cel-js@{version}"]
    checksum: [cat, "{dir}/package-lock.json"]
    checksum-pattern: 'node_modules/@marcbachmann/cel-js": \{[^}]*"integrity": "([^"]+)"'
    path: node_modules/@marcbachmann/cel-js/package.json

worker: [node, "{here}/worker.mjs", "{program}"]

# These capabilities come from envcheck probes.
capabilities:
  ident:*: false
  overload:*: false

phases:
  missing:
    - '\Ano such overload: '
    - '\Afound no matching overload for '
    - '\AFunction not found: '
    - '\AUnknown variable: '

formats:
  cel-simple: {}
  envcheck:
    input: {expr: "{probe}"}

self-test:
  - {name: reads-bindings, expr: x + 1, bindings: {x: {int: "2"}}, expect: {value: {int: "3"}}}
  - {name: preserves-types, expr: "[1.0, 2.5]", expect: {value: [{double: 1}, {double: 2.5}]}}
  - {name: parse-error, expr: "1 +", expect: ERROR}
