# How DocsPageTest.CodeBlocksPassTheirChecks checks each code block. Each page has one recipe for each of its blocks, in order.
#
#   in        the example whose copy is the working directory; the default is a directory with a copy of examples/
#   empty     the working directory is empty
#   continue  the working directory is that of the previous block
#   write     files to write first
#   run       a shell script, with the built programs on PATH and the checkout in $SOURCE
#   exit      its expected exit code; the default is 0
#   output    the block is the output of this script, or else of the previous one
#
# BLOCK is replaced by the block's text.
shared-recipes:
  - &shell {run: BLOCK}
  - &output {output: true}
  - &json {write: {x.json: BLOCK}, run: "python3 -m json.tool x.json"}
  - &json-lines {write: {x.json: BLOCK}, run: "python3 -m json.tool --json-lines x.json"}
  - &compile c++ -std=c++23 -fsyntax-only -I "$SOURCE/include" -include lockstep/gtest.h x.cpp
  - &cpp {write: {x.cpp: BLOCK}, run: *compile}
  - &sources {write: {lockstep.yaml: "engine: jq\nsources:\nBLOCK"}, in: jq, run: lockstep list}
  - &profile-fragment
    in: conftest
    write:
      lockstep.yaml: "engine: e.yaml"
      e.yaml: "name: e\nfields: {filter: text}\ncall: ['{filter}']\noutcome: [{exit: 0, value: stdout}]\nBLOCK"
      .ptests.yaml: "tests: [{name: a, filter: x, expect: SAME}]"
    run: lockstep list

README.md:
  - {write: {x: BLOCK}, run: 'make -C "$SOURCE" --dry-run $(cut -d " " -f 2 x)'}
  - {in: policies, write: {provenance/.ptests.yaml: BLOCK}, run: lockstep run -f provenance/, exit: 1}
  - *output

docs/tutorial.md:
  - {empty: true, write: {coverage.hjson: BLOCK}}
  - {continue: true, write: {coverage-75.json: BLOCK}}
  - {continue: true, write: {.ptests.yaml: BLOCK}}
  - {continue: true, run: BLOCK, exit: 1}
  - *output
  - {continue: true, write: {.ptests.yaml: BLOCK}}
  - {continue: true, write: {lockstep.yaml: BLOCK}}
  - {continue: true, run: BLOCK}
  - *output
  - {write: {x: BLOCK}, run: 'grep -F "uses: OWNER/lockstep@REF" x; grep -A2 "^  directory:" "$SOURCE/action.yml" | grep -F "default: ."'}

docs/concepts.md:
  - {in: policies, run: lockstep run, output: true}

docs/guides/analyses.md:
  - *shell
  - *output
  - *shell
  - *shell

docs/guides/ci.md:
  - {write: {x: BLOCK}, run: 'for input in $(sed -n "s/^      \(.*:\) .*/\1/p" x); do grep "^  $input" "$SOURCE/action.yml"; done'}
  - {in: policies, run: BLOCK}
  - {in: policies, run: "lockstep matrix -r head@v1.3.3 -r stable=v1.3.3 -r eol=v1.3.1 > real.json; cat > doc.json <<'END'\nBLOCK\nEND\npython3 -c \"import json; assert json.load(open('doc.json'))['include'][0] in json.load(open('real.json'))['include']\""}

docs/guides/cpp.md:
  - {in: policies, write: {x: BLOCK}, run: "! grep -vxFf CMakeLists.txt x"}
  - *cpp
  - *cpp
  - {write: {x.cpp: "lockstep::Value Evaluate(const std::string&);\nint main() {\nBLOCK\n}"}, run: *compile}
  - {write: {x.cpp: "#include <lockstep/run.h>\nint main() {\nBLOCK\n}"}, run: *compile}

docs/guides/edit-loop.md:
  - {in: policies, run: BLOCK}
  - {in: policies, run: BLOCK}
  - {in: policies, run: BLOCK}

docs/guides/explore.md:
  - {run: BLOCK, exit: 1}
  - *output

docs/guides/known-differences.md:
  - {in: policies, write: {lockstep.yaml: BLOCK}, run: 'cp -R "$SOURCE/tests/testdata/edge_cases/." .; lockstep run -f new-syntax -r v1.3.1 -r v1.3.3'}
  - {in: jq, run: BLOCK}

docs/guides/new-engine.md:
  - {in: conftest, write: {conftest.yaml: BLOCK}}
  - {continue: true, write: {.ptests.yaml: BLOCK}, run: lockstep run}
  - {continue: true, run: BLOCK}

docs/reference/ampel.md:
  - {in: policies, write: {provenance/.ptests.yaml: BLOCK}, run: lockstep run -f provenance/}
  - in: policies/release
    write: {.ptests.yaml: "tests: [{name: a, policy: p.json, attestations: [e.json], subject: 'sha1:0000000000000000000000000000000000000000', expect: FAIL}]", p.json: '{"tenets": [{"code": "true", "predicates": {"types": ["https://example.com/other"]}}]}'}
    run: 'cp "$SOURCE/examples/policies/evidence/coverage.json" e.json; lockstep run -r v1.3.3'
    exit: 1
    output: true

docs/reference/configuration.md:
  - {in: policies, write: {lockstep.yaml: BLOCK}, run: lockstep list}

docs/reference/contracts.md:
  - {in: contracts, write: {cel.contract.yaml: BLOCK}, run: lockstep run -r 8.0.0}
  - {in: contracts-lua, write: {x: BLOCK}, run: 'for text in "class LuaContract : public lockstep::Contract" "lockstep::ContractCases(std::make_shared<LuaContract>())"; do grep -F "$text" x; grep -F "$text" lua_test.cpp; done'}
  - *json-lines
  - *json

docs/reference/envcheck.md:
  - *shell
  - {in: envcheck-ampel, write: {more.envcheck.yaml: BLOCK}, run: lockstep run -f more.envcheck -r v1.3.3}
  - {in: envcheck, write: {.ptests.yaml: BLOCK}, run: lockstep run -f bytes-left}
  - *shell
  - in: envcheck
    write: {e.yaml: "name: e\nfields: {expr: text, bindings: 'value?'}\nworker: [e]\nBLOCK", lockstep.yaml: "engine: e.yaml"}
    run: rm .ptests.yaml; lockstep list

docs/reference/marked-sources.md:
  - {in: marked-sources, write: {ports.groovy: BLOCK}, run: lockstep list -f ports.groovy}
  - *shell
  - {in: marked-policy, write: {lockstep.yaml: BLOCK}, run: lockstep run -r v1.17.0}

docs/reference/profiles.md:
  - *shell
  - *profile-fragment
  - *profile-fragment
  - *profile-fragment
  - *profile-fragment
  - *profile-fragment

docs/reference/reports.md:
  - {in: jq, run: BLOCK}
  - *json

docs/reference/runners.md:
  - {in: policies, write: {lockstep.yaml: BLOCK}, run: lockstep list}
  - {in: jq, write: {lockstep.yaml: "engine: jq\nBLOCK"}, run: 'sed "s/^name: jq/name: gojq/" "$SOURCE/engines/jq/profile.yaml" > gojq.yaml; lockstep list'}

docs/reference/sources.md:
  - *sources
  - *sources
  - *sources
  - *sources

docs/reference/suites.md:
  - in: policies/release
    write: {.ptests.yaml: BLOCK, coverage.hjson: "{tenets: [{code: 'false', error: {message: 'coverage is below 80'}}]}"}
    run: 'cp "$SOURCE/tests/testdata/edge_cases/evidence/build.json" .; lockstep run -r v1.3.3'
  - {in: policies, write: {.ptests.yaml: "tests:\n- name: a\n  policy: release/coverage.hjson\n  attestations: evidence/coverage.json\n  expect: PASS\n  BLOCK"}, run: lockstep list}
  - {in: policies, write: {osv/.ptests.yaml: "tests:\n\n\n\n\n\n\n\n\n\n\n- attestation: x"}, run: lockstep run, exit: 2, output: true}
  - {in: jq, write: {lockstep.yaml: "engine: jq\nBLOCK", .ptests.yaml: "tests: [{name: a, filter: '1', owner: x, expect: SAME}]"}, run: lockstep list}

docs/reference/wasm.md:
  - *shell
  - {in: wasm, write: {lockstep.yaml: BLOCK, struct.wast: ""}, run: mkdir proposals; mv tail-call proposals; lockstep list}
  - {in: wasm, write: {lockstep.yaml: "engine: wabt\nBLOCK"}, run: rm -r tail-call; lockstep list}

docs/reference/worker-protocol.md:
  - in: worker
    write: {lockstep.yaml: "{engine: python-re.yaml, runners: [{name: w, worker: [sh, w.sh]}]}", w.sh: "cat <<'END'\nBLOCK\nEND\ncat"}
    run: lockstep runners | grep lookbehind
  - *json
  - *json
  - {in: worker, write: {lockstep.yaml: "engine: python-re.yaml\nBLOCK"}, run: lockstep run}
  - {in: worker, write: {python-re.yaml: "name: python\nfields: {pattern: text, text: text}\nBLOCK"}, run: 'lockstep run -r "$(command -v python3)"'}
