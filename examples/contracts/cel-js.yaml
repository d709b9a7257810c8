name: cel-js
tag-prefix: ""
fields: {op: text}
formats: {contracts: {}}
worker: [node, "{here}/worker.mjs", "{program}"]
sources:
  - list: [npm, view, "@marcbachmann/cel-js", versions, --json]
    install: [npm, install, --ignore-scripts, --no-audit, --no-fund, --prefix, "{dir}",
              "@marcbachmann/cel-js@{version}"]
    checksum: [cat, "{dir}/package-lock.json"]
    checksum-pattern: '"integrity": "([^"]+)"'
    path: node_modules/@marcbachmann/cel-js/lib/index.js
