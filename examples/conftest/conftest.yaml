name: conftest
fields:
  policy: file
  config: file
endings: [.rego]
sources:
  - github: open-policy-agent/conftest
    asset: "conftest_{version}_{os}_{arch}.tar.gz"
    os: {linux: Linux, darwin: Darwin}
    arch: {amd64: x86_64}
    checksums: checksums.txt
  - conda: conftest
call: [test, --output=json, "--policy={policy}", "{config}"]
outcome:
  - {exit: 0, match: {"stdout#/*/successes": '[1-9]'}, verdict: PASS}
  - {exit: 1, match: {"stdout#/*/failures/*/msg": '(?s)(.+)'}, verdict: FAIL}
  - {exit: 1, match: {stderr: '(?s)(\S+ rego_\w+_error.*)'}, error: compile}
