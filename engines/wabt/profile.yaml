name: wabt
tag-prefix: ""
extension: wasm

formats:
  wasm: {}
tools:
  wast2json: 1.0.40

fields:
  script: file
  proposals: texts?
verdicts: [PASS, FAIL]
volatile: {}

sources:
  - github: WebAssembly/wabt
    asset: "wabt-{version}-{os}-{arch}.tar.gz"
    os: {darwin: macos}
    arch: {amd64: x64}
    checksums: "{asset}.sha256"
    path: "wabt-{version}/bin/spectest-interp"
    overrides:
      - {versions: "<1.0.35", platforms: [linux-amd64], asset: "wabt-{version}-ubuntu.tar.gz"}
      - {versions: "<1.0.39", platforms: [linux-amd64], asset: "wabt-{version}-ubuntu-20.04.tar.gz"}
  - conda: wabt
    path: bin/spectest-interp
  # This source has only the version in the installed Debian release.
  - install:
      - sh
      - -c
      - 'cd "$0" && apt-get download "wabt=$1-*" && dpkg-deb -x wabt_*.deb . && rm wabt_*.deb'
      - "{dir}"
      - "{version}"
    path: usr/bin/spectest-interp

version:
  args: [--version]
  pattern: '^(\d\S*)'
  misreported: {"1.0.40": "1.0.39"}

# The help lists --disable-NAME for a proposal that is enabled by default, and --enable-NAME for any other.
capabilities:
  all: {help: [--help], shows: --enable-all}
  annotations: {help: [--help], shows: able-annotations}
  code-metadata: {help: [--help], shows: able-code-metadata}
  compact-imports: {help: [--help], shows: able-compact-imports}
  custom-page-sizes: {help: [--help], shows: able-custom-page-sizes}
  exceptions: {help: [--help], shows: able-exceptions}
  extended-const: {help: [--help], shows: able-extended-const}
  function-references: {help: [--help], shows: able-function-references}
  gc: {help: [--help], shows: able-gc}
  memory64: {help: [--help], shows: able-memory64}
  multi-memory: {help: [--help], shows: able-multi-memory}
  relaxed-simd: {help: [--help], shows: able-relaxed-simd}
  tail-call: {help: [--help], shows: able-tail-call}
  threads: {help: [--help], shows: able-threads}
  wide-arithmetic: {help: [--help], shows: able-wide-arithmetic}

call: ["--enable-{proposals}", "{script}"]

# The exit status is the failure count modulo 256, so the extension parses stdout instead. A nonzero status without a
# failure in stdout, for example after a sanitizer report, is a crash.
# An unreadable module is a crash too, since spectest-interp would count it as malformed.
outcome:
  - {exit: 0, match: {stderr: &no-read-error '(?s)\A(?!.*unable to read file)'}, text: stdout}
  - {exit: any, match: {stderr: *no-read-error, stdout: '^(\d+)/(?!\1 )\d+ tests passed'}, text: stdout, reason: stderr}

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
