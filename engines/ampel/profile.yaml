name: ampel
extension: ampel

fields:
  policy: file
  subject: text?
  attestations: files?
  collectors: texts?
  signers: texts?
  context: value?
  context-files: value?
verdicts: [PASS, FAIL, SOFTFAIL, SKIP]
# The verdicts that reject an input. MISSING is the verdict of an envcheck probe for an undefined name.
rejects: [FAIL, MISSING]

head:
  go-worker: ampel/worker/worker.go
  optional-sources: [ampel/worker/results_collector.go]
  module: &module
    "<1.4.0-0": github.com/carabiner-dev/ampel
    ">=1.4.0-0": github.com/policylabs/ampel
  versions: ">=1.1.0"
  ldflags: &ldflags "-X sigs.k8s.io/release-utils/version.gitVersion={tag}"
  branch: main
  fallback: "@LOCKSTEP_AMPEL_VERSION@"

sources:
  - github: policylabs/ampel
    asset: "ampel-{tag}-{os}-{arch}"
  - go: *module
    package: ./cmd/ampel
    ldflags: *ldflags

version:
  args: [version]
  pattern: 'GitVersion:\s+(\S+)'

capabilities:
  runtime-check:
    help: [verify, --help]
    shows: --skip-unsupported-runtime
    implies: ["runtime:*", "plugin:*", "transformer:*"]
  runtime:cel@v1: true
  allow-skip:
    help: [verify, --help]
    shows: --allow-skip
  # The extension probes each of these on the runner when a case requires it.
  subject:*: true
  unsigned-evidence:*: true
  # Known capabilities: a runner that lacks one skips the case. Any other capability is an error unless a runner has it.
  plugin:ampel@v0: false
  plugin:cvss@v0: false
  plugin:github@v0: false
  plugin:hasher@v0: false
  plugin:osv@v1: false
  plugin:protobom@v1: false
  plugin:purl@v0: false
  plugin:semver@v0: false
  plugin:url@v0: false
  transformer:latest@v1: false
  transformer:protobom@v1: false
  transformer:vex@v1: false
  transformer:vulnreport@v1: false
  # The envcheck probes provide these.
  ident:*: false
  overload:*: false

call:
  - verify
  - --log-level=error
  - --context-env=false
  - {if: runtime-check, then: [--skip-unsupported-runtime]}
  # Without this flag, v1.4.2 and later report SKIP as FAIL.
  - {if: allow-skip, then: [--allow-skip]}
  - "--subject-hash={subject}"
  - "--policy={policy}"
  - "--attestation={attestations:csv}"
  - "--collector={collectors:csv}"
  - "--signer={signers:csv}"
  - {if: context, then: ["--context-yaml=@/dev/stdin"]}
  # Some releases print unrelated text to stdout, so the result is read from a file.
  - [--format=attestation, --attest-results, "--results-path={output}"]
stdin: "{context:yaml}"
# A short-lived process is faster if garbage collection starts only at the memory limit.
env: {GOGC: "off", GOMEMLIMIT: 1GiB}

# Exit status 1 means FAIL or any error, including an invalid flag. Only the errors below are caused by the input.
outcome:
  - {exit: 0, value: "output#/predicate"}
  - {exit: 1, match: {"output#/predicate/status": '\A(?:FAIL|SKIP)\z'}, value: "output#/predicate"}
  - {exit: 1, match: {stderr: '^Error: (unknown flag: --context-yaml)$'}, unsupported: input}
  - {exit: 1, match: {stderr: '^Error: (resolving subject string: .*)'}, unsupported: input}
  - {exit: 1, match: {stderr: '(?s)^Error: creating verifier: (.*)'}, error: collect}
  - {exit: 1, match: {stderr: '(?s)^Error: compiling policy: (?:reading policy file: )?(.*)'}, error: compile}
  - {exit: 1, match: {stderr: '(?s)^Error: (policy signature verification failed.*)'}, error: compile}
  - {exit: 1, match: {stderr: '(?s)^Error: running subject verification: (.*)'}, error: verify}

# A verdict depends on the clock or the network if there is an expiration date, a reference to another policy, a
# signature to verify, a call of ampel.started(), or a collector.
volatile:
  policy: '\b(expiration|source|payload|identities|chain|transformers)["'']?\s*:|\bampel\s*\.\s*started\b'
  collectors: .
  signers: .

phases:
  missing: 'ERROR: <input>:\d+:\d+: (?:undeclared reference to|found no matching overload for) '

formats:
  envcheck:
    input: {policy: policy.json, attestations: [evidence.json]}
    files:
      policy.json: {id: probe, tenets: [{id: probe, code: "size([{probe}]) == 1"}]}
      evidence.json:
        _type: https://in-toto.io/Statement/v1
        subject: [{digest: {sha1: aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa}}]
        predicateType: https://example.com/probe
        predicate: {}
    # An evaluation error is reported as FAIL, so any engine error means that the probe has not run.
    inconclusive: [collect, compile, verify]
    missing: 'no such (?:overload|attribute)'

# These cases use only syntax that v1.1.0 has. Each policy reads the evidence, so it fails if that is not admitted.
self-test:
  - &unsigned-evidence
    name: unsigned-evidence-passes
    inline-files:
      evidence.json: &evidence
        _type: https://in-toto.io/Statement/v1
        subject: [{name: app, digest: {sha256: aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa}}]
        predicateType: https://example.com/self-test
        predicate: {coverage: 81}
      policy.json: &passing-policy
        id: passing
        meta: {assert_mode: AND}
        tenets:
          - &tenet
            id: coverage
            predicates: {types: ["https://example.com/self-test"]}
            code: predicates[0].data.coverage == 81.0
            assessment: {message: coverage is sufficient}
            error: {message: coverage is too low}
    policy: policy.json
    attestations: [evidence.json]
    expect: PASS

  - <<: *unsigned-evidence
    name: pass-has-its-assessment
    reason: coverage is sufficient

  - <<: *unsigned-evidence
    name: fail-has-its-reason
    inline-files:
      evidence.json: *evidence
      policy.json: &failing-policy
        id: failing
        meta: {assert_mode: AND}
        tenets: [{<<: *tenet, code: "predicates[0].data.coverage > 90.0"}]
    expect: FAIL
    reason: coverage is too low

  - <<: *unsigned-evidence
    name: unenforced-policy-softfails
    inline-files:
      evidence.json: *evidence
      policy.json: {<<: *failing-policy, meta: {assert_mode: AND, enforce: "OFF"}}
    expect: SOFTFAIL
    reason: coverage is too low

  - <<: *unsigned-evidence
    name: set-of-two-fails-with-its-second-policy
    inline-files:
      evidence.json: *evidence
      policy.json: {id: set, policies: [*passing-policy, *failing-policy]}
    expect: FAIL
    reason: coverage is too low

  # The block has no `assert_mode`, because an explicit AND always fails up to v1.3.10.
  - <<: *unsigned-evidence
    name: set-fails-with-its-group
    inline-files:
      evidence.json: *evidence
      policy.json:
        id: set
        policies: [*passing-policy]
        groups: [{id: group, meta: {}, blocks: [{id: block, policies: [*failing-policy]}]}]
    expect: FAIL
    reason: coverage is too low

  - <<: *unsigned-evidence
    name: context-values-keep-their-types
    inline-files:
      evidence.json: *evidence
      policy.json:
        <<: *passing-policy
        context: {minimum: {required: true}, strict: {required: true}, owners: {required: true}}
        tenets:
          - <<: *tenet
            code: predicates[0].data.coverage > context.minimum && context.strict && context.owners[1] == "b, c"
    context:
      - {name: minimum, value: 80.5}
      - {name: strict, value: true}
      - {name: owners, value: [a, "b, c"]}

  # These cases detect a changed engine message, which would make lockstep classify a vacuous FAIL as a policy's
  # rejection. Their reasons are vacuous causes.
  - <<: *unsigned-evidence
    name: missing-evidence-is-vacuous
    inline-files:
      evidence.json: {<<: *evidence, predicateType: https://example.com/other}
      policy.json: *passing-policy
    expect: FAIL
    reason: no evidence matched

  - <<: *unsigned-evidence
    name: evaluation-error-is-vacuous
    inline-files:
      evidence.json: {<<: *evidence, predicate: {lines: 81}}
      policy.json: *passing-policy
    expect: FAIL
    reason: evaluation error

  # The evidence is unsigned, so the engine verifies no signature and needs no network.
  - <<: *unsigned-evidence
    name: identity-mismatch-is-vacuous
    inline-files:
      evidence.json: *evidence
      policy.json: {<<: *passing-policy, identities: [{sigstore: {issuer: "https://example.com", identity: signer}}]}
    expect: FAIL
    reason: identity validation failed

  # The engine reports PASS for this policy without evaluating it.
  - <<: *unsigned-evidence
    name: missing-plugin-is-unsupported
    requires: [runtime-check]
    inline-files:
      evidence.json: *evidence
      policy.json: {<<: *passing-policy, meta: {assert_mode: AND, runtime: "cel@v1?plugin:nonexistent=v1"}}
    expect: UNSUPPORTED
    reason: nonexistent
