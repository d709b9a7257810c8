# Paths are relative to this file's directory.
tests:
  - name: admins-are-allowed
    modules: [example.rego]
    query: data.example.allow
    input: {role: admin}
    expect: {value: true}

  - name: guests-are-denied
    modules: [example.rego]
    query: data.example.allow
    input: {role: guest}
    expect: {value: false}
