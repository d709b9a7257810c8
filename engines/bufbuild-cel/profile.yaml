name: bufbuild-cel
tag-prefix: ""

fields:
  expr: text
  bindings: value?
  container: text?
rejects: [MISSING]

sources:
  - list: [npm, view, --json, "@bufbuild/cel", versions]
    install: [npm, install, "--prefix={dir}", --package-lock, --ignore-scripts, --no-audit, --no-fund,
              "@bufbuild/cel@{version}"]
    checksum: [cat, "{dir}/package-lock.json"]
    checksum-pattern: 'node_modules/@bufbuild/cel": \{[^}]*"integrity": "([^"]+)"'
    path: node_modules/@bufbuild/cel/package.json

worker: [node, "{here}/worker.mjs", "{program}"]

# Envcheck's probes provide these.
capabilities:
  ident:*: false
  overload:*: false

phases:
  missing:
    - '\Afound no matching overload for '
    - '\Aunbound function: '
    - '\Aunresolved attribute'

formats:
  cel-simple: {}
  envcheck:
    input: {expr: "{probe}"}
