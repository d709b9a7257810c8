# Paths are relative to this file's directory. Each directory can have its own .ptests.yaml.
tests:
  - name: accepts-the-trusted-builder
    policy: example-policy.hjson
    attestations: [example-evidence.json]
    expect: PASS

  - name: rejects-another-builder
    policy: example-policy.hjson
    attestations: [example-evidence.json]
    context:
      - {name: builder, value: "https://example.com/other"}
    expect: FAIL
    # Without this, the case would also pass if no evidence matched.
    reason: untrusted builder
