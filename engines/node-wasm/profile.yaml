name: node-wasm

formats:
  wasm: {}
tools:
  wast2json: {engine: wabt, spec: 1.0.40}

fields:
  script: file
  proposals: texts?
verdicts: [PASS, FAIL]
volatile: {}

sources:
  - conda: nodejs
    path: bin/node

version:
  args: [--version]
  pattern: '^(v\S+)'

capabilities:
  all: false
  annotations: true
  code-metadata: true
  compact-imports: false
  custom-page-sizes: false
  exceptions: {versions: ">=18"}
  extended-const: {versions: ">=22"}
  function-references: {versions: ">=22"}
  gc: {versions: ">=22"}
  memory64: {versions: ">=20"}
  multi-memory: {versions: ">=22"}
  relaxed-simd: {versions: ">=22"}
  tail-call: {versions: ">=20"}
  threads: true
  wide-arithmetic: false

worker: ["{program}", "{here}/worker.mjs"]

self-test:
  - name: correct-assertions
    suite-format: wasm
    suite-file: script.json
    inline-files:
      # (module (func (export "div") (param i32 i32) (result i32) (i32.div_s (local.get 0) (local.get 1))))
      div.wasm: &div-module !!binary AGFzbQEAAAABBwFgAn9/AX8DAgEABwcBA2RpdgAACgkBBwAgACABbQs=
      malformed.wasm: not a module
      script.json:
        commands:
          - &instantiate {type: module, line: 1, filename: div.wasm}
          - type: assert_return
            line: 2
            action: &divide {type: invoke, field: div, args: [&six {type: i32, value: "6"}, {type: i32, value: "3"}]}
            expected: [{type: i32, value: "2"}]
          - type: assert_trap
            line: 3
            action: {type: invoke, field: div, args: [*six, {type: i32, value: "0"}]}
            text: integer divide by zero
            expected: [{type: i32}]
          - {type: assert_malformed, line: 4, filename: malformed.wasm, text: magic header, module_type: binary}
  - name: incorrect-assertion
    suite-format: wasm
    suite-file: script.json
    inline-files:
      div.wasm: *div-module
      script.json: {commands: [*instantiate, {type: assert_return, line: 2, action: *divide, expected: [*six]}]}
    expect: FAIL
