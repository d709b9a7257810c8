# CEL has only expressions. An action is an expression that returns a map, which worker.mjs merges into the output.
language: CEL

always-true: 'true'
fact-equals: '{fact} == {value}'
fact-value: '{fact}'
fact-property: '{fact}.{property} == {value}'
missing-fact-property: '{fact}.{property} == {value}'
both-conditions: '({first}) && ({second})'
syntax-error: 'x =='
assignment: null

put-fact: '{{"{key}": {fact}}}'
put-fact-property: '{{"{key}": {fact}.{property}}}'
reassign-output: null
fail-with-fact: 'fail({fact})'

# A macro's variable is the only kind that both versions have.
declare-variable: '[{value}].map({name}, {{}})[0]'
declare-variable-then-fail: '[{value}].map({name}, fail("on purpose"))[0]'
copy-through-variable: '[{fact}].map(copy, {{"{key}": copy}})[0]'

# Every CEL expression terminates, but this one takes 10^12 steps.
endless-action: >-
  [[0, 1, 2, 3, 4, 5, 6, 7, 8, 9]].map(n, {{"done":
    n.all(a, n.all(b, n.all(c, n.all(d, n.all(e, n.all(f,
    n.all(g, n.all(h, n.all(i, n.all(j, n.all(k, n.all(l, true))))))))))))}})[0]

unusable-fact-name: in
usable-fact-names: [_private, camelCase2, size]
