tests:
  - name: adds-prices
    filter: map(.price) | add
    input: [{price: 2}, {price: 3}]
    expect: {value: 5}

  - name: indexing-a-number-is-an-error
    filter: .name
    input: 1
    expect: ERROR
    reason: Cannot index number

  # SAME has no fixed result: the case passes if all runners have the same outcome.
  - name: sorts-mixed-types
    filter: sort
    input: [b, 2, null, [1], true]
    expect: SAME
