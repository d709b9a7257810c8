name: groovy
tag-prefix: ""

fields:
  source: file
verdicts: [PASS, FAIL]

formats:
  marked: {files: "*.groovy"}

sources:
  # These versions resolve stable, eol and ranges. Any other release can be selected by its exact version.
  - versions: [2.4.21, 3.0.25, 4.0.32, 5.0.8, 5.1.3]
    install:
      # This step produces a clear error if Maven or Java is missing.
      - [mvn, --version]
      - [sh, install.sh, "{version}", "{dir}"]
    checksum: [sh, -c, 'cd "$0" && sha256sum lib/* | LC_ALL=C sort | sha256sum', "{dir}"]

worker: ["{program}", "{here}/worker.groovy"]

self-test:
  - name: passing-assertion
    inline-files: {passes.groovy: assert 1 + 1 == 2}
    source: passes.groovy
    expect: PASS
  - name: failing-assertion
    inline-files: {fails.groovy: "assert 1 + 1 == 3 : 'known message'"}
    source: fails.groovy
    expect: FAIL
    reason: known message
  - name: compile-error
    inline-files: {malformed.groovy: "class {"}
    source: malformed.groovy
    expect: ERROR
